# Model-translated from en.yaml.
name: Dutch
decimal_mark: ","
sentences:
  review: We hebben uw verzoek ontvangen. Een medewerker gaat het beoordelen.
  answer: We hebben meer informatie van u nodig voordat we over uw verzoek kunnen beslissen.
  received: We behandelen uw terugbetaling zodra de artikelen bij ons terug zijn.
  shipped: We behandelen uw terugbetaling zodra uw retourzending onderweg is.
  confirmed_later: Een medewerker moet die dan nog bevestigen.
  expected_refund: Als de artikelen zijn zoals beschreven, krijgt u naar verwachting {amount} terug.
  expected_credit: Als de artikelen zijn zoals beschreven, krijgt u naar verwachting {amount} winkeltegoed.
  restocking_fee: Daarbij is al {amount} aan herbevoorradingskosten afgetrokken.
  label_fee: Daarbij is al {amount} voor het retourlabel afgetrokken.
  deductions: Daarbij is al {amount} aan inhoudingen afgetrokken.
  overdue: Uw retourzending is nog niet bij ons aangekomen. Hebt u die nog niet verstuurd, doe dat dan snel; anders kan uw verzoek worden gesloten.
  refused: We kunnen deze terugbetaling niet uitvoeren zoals ze is aangevraagd.
  rejected: We hebben uw verzoek beoordeeld en kunnen het niet goedkeuren.
  expired: We hebben uw verzoek niet op tijd afgehandeld. Een medewerker pakt het op.
  never_returned: Uw retourzending heeft ons niet op tijd bereikt, daarom hebben we dit verzoek gesloten.
  withdrawn: Dit verzoek is ingetrokken en er is niets voor terugbetaald.
  nothing_due: Uw verzoek is afgehandeld. Er was geen bedrag terug te betalen.
  processing: Uw terugbetaling van {amount} is goedgekeurd en wordt verwerkt. Ze is nog niet voltooid.
  unpaid: We konden {amount} nog niet uitbetalen. Een medewerker regelt dit.
  closed: Deze terugbetaling kon niet worden voltooid en is gesloten.
  refund: We hebben {amount} terugbetaald via uw oorspronkelijke betaalmethode.
  some_days: Het kan enkele dagen duren voordat uw bank dit toont.
  usual_days: Meestal is het bedrag binnen {least} tot {most} werkdagen zichtbaar.
  cancellation: We hebben de reservering van {amount} op uw kaart vrijgegeven. Er is niets afgeschreven.
  store_credit: We hebben {amount} winkeltegoed voor u vastgelegd.
  manual: We hebben {amount} aan u terugbetaald.
subject: Uw verzoek om terugbetaling voor {order}
greeting: Beste klant,
open: U hoeft geen nieuw verzoek in te dienen.
closed: Hebt u vragen? Neem dan contact met ons op en vermeld het onderstaande kenmerk.
trace: "Uw bank kan de betaling vinden met dit nummer: {trace_number}"
reference: "Kenmerk: {case}"
link: "Bekijk op elk moment de status: {link}"
send_before: "Hebt u de artikelen nog niet verstuurd, doe dat dan vóór {date}."
label: "Druk dit label af om de artikelen terug te sturen: {url}"
tracking: "Trackingnummer: {code}"
page:
  title: Uw verzoek om terugbetaling
  review: In beoordeling
  returning: We wachten op uw retourzending
  sending: In verwerking
  complete: Afgerond
  delayed: Vertraagd
  declined: Niet goedgekeurd
  ended: Gesloten
  label: Retourlabel openen
  tracking: Trackingnummer
  trace: Bankreferentie
  trace_help: Uw bank kan de terugbetaling vinden met dit nummer.
  order: Aankoop
  requested: Aangevraagd op
  changed: Laatste wijziging
  completed: Afgerond op
  reference: Kenmerk
  private: Iedereen met deze link kan deze pagina zien.
  unknown: Deze link werkt niet. Controleer of hij volledig is, of neem contact op met de winkel.
  slow_down: Te veel bezoeken. Probeer het over een minuut opnieuw.
claims: >-
  \w*betaald|\w*gestort|overgemaakt|gecrediteerd|geld|op uw rekening
  |terugbetaling\b.{0,40}\b(voltooid|verwerkt|uitgevoerd|verzonden)

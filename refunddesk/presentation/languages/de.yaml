# Model-translated from en.yaml.
name: German
decimal_mark: ","
sentences:
  review: Wir haben Ihre Anfrage erhalten. Sie wird von unserem Team geprüft.
  answer: Wir benötigen weitere Angaben von Ihnen, bevor wir über Ihre Anfrage entscheiden können.
  received: Wir bearbeiten Ihre Erstattung, sobald die Ware wieder bei uns ist.
  shipped: Wir bearbeiten Ihre Erstattung, sobald Ihre Rücksendung unterwegs ist.
  confirmed_later: Unser Team muss die Erstattung dann noch bestätigen.
  expected_refund: Entspricht die Ware Ihren Angaben, erhalten Sie voraussichtlich {amount} zurück.
  expected_credit: Entspricht die Ware Ihren Angaben, erhalten Sie voraussichtlich ein Guthaben von {amount}.
  restocking_fee: Eine Wiedereinlagerungsgebühr von {amount} ist dabei bereits abgezogen.
  label_fee: Eine Gebühr von {amount} für das Rücksendeetikett ist dabei bereits abgezogen.
  deductions: Abzüge von {amount} sind dabei bereits berücksichtigt.
  overdue: Ihre Rücksendung ist noch nicht bei uns eingetroffen. Falls Sie sie noch nicht abgeschickt haben, tun Sie dies bitte bald, sonst kann Ihre Anfrage geschlossen werden.
  refused: Wir können diese Erstattung in der beantragten Form nicht vornehmen.
  rejected: Wir haben Ihre Anfrage geprüft und können sie nicht genehmigen.
  expired: Wir haben Ihre Anfrage nicht rechtzeitig abgeschlossen. Unser Team geht der Sache nach.
  never_returned: Ihre Rücksendung ist nicht rechtzeitig bei uns eingegangen, daher haben wir diese Anfrage geschlossen.
  withdrawn: Diese Anfrage wurde zurückgezogen. Es wurde dafür nichts erstattet.
  nothing_due: Ihre Anfrage ist abgeschlossen. Es war kein Betrag zu erstatten.
  processing: Ihre Erstattung über {amount} ist genehmigt und wird bearbeitet. Sie ist noch nicht abgeschlossen.
  unpaid: Wir konnten {amount} noch nicht auszahlen. Unser Team kümmert sich darum.
  closed: Diese Erstattung konnte nicht ausgeführt werden und wurde geschlossen.
  refund: Wir haben {amount} auf Ihr ursprüngliches Zahlungsmittel erstattet.
  some_days: Es kann einige Tage dauern, bis Ihre Bank den Betrag anzeigt.
  usual_days: Der Betrag ist in der Regel nach {least} bis {most} Werktagen sichtbar.
  cancellation: Wir haben die Reservierung von {amount} auf Ihrer Karte aufgehoben. Es wurde nichts abgebucht.
  store_credit: Wir haben für Sie ein Guthaben von {amount} vermerkt.
  manual: Wir haben Ihnen {amount} zurückgezahlt.
subject: Ihre Erstattungsanfrage zu {order}
greeting: Guten Tag,
open: Sie müssen keine neue Anfrage stellen.
closed: Wenn Sie Fragen haben, wenden Sie sich bitte mit der folgenden Referenz an uns.
trace: "Ihre Bank findet die Zahlung unter dieser Nummer: {trace_number}"
reference: "Referenz: {case}"
link: "Den aktuellen Stand sehen Sie jederzeit hier: {link}"
send_before: "Falls Sie die Ware noch nicht abgeschickt haben, tun Sie dies bitte vor dem {date}."
label: "Drucken Sie dieses Etikett für die Rücksendung aus: {url}"
tracking: "Sendungsnummer: {code}"
page:
  title: Ihre Erstattungsanfrage
  review: Wird geprüft
  returning: Wir warten auf Ihre Rücksendung
  sending: In Bearbeitung
  complete: Abgeschlossen
  delayed: Verzögert
  declined: Nicht genehmigt
  ended: Geschlossen
  label: Rücksendeetikett öffnen
  tracking: Sendungsnummer
  trace: Nachverfolgungsnummer
  trace_help: Ihre Bank findet die Erstattung unter dieser Nummer.
  order: Kauf
  requested: Angefragt am
  changed: Letzte Änderung
  completed: Abgeschlossen am
  reference: Referenz
  private: Wer diesen Link hat, kann diese Seite sehen.
  unknown: Dieser Link funktioniert nicht. Prüfen Sie, ob er vollständig ist, oder wenden Sie sich an den Shop.
  slow_down: Zu viele Aufrufe. Versuchen Sie es in einer Minute erneut.
claims: >-
  \w*erstattet|\w*gezahlt|\w*überwiesen|gutgeschrieben|zurückgebucht|geld|auf ihrem konto
  |\w*erstattung\b.{0,40}\b(erfolgt|abgeschlossen|ausgeführt|veranlasst)

# Model-translated from en.yaml.
name: Italian
decimal_mark: ","
sentences:
  review: Abbiamo ricevuto la sua richiesta e una persona la esaminerà.
  answer: Ci servono altre informazioni da parte sua prima di decidere sulla richiesta.
  received: Gestiremo il rimborso quando avremo ricevuto la merce.
  shipped: Gestiremo il rimborso quando il reso sarà stato spedito.
  confirmed_later: A quel punto una persona dovrà confermarlo.
  expected_refund: Se la merce è come descritta, prevediamo di rimborsarle {amount}.
  expected_credit: Se la merce è come descritta, prevediamo di riconoscerle un buono di {amount}.
  restocking_fee: L'importo è al netto di {amount} di spese di rimessa a magazzino.
  label_fee: L'importo è al netto di {amount} per l'etichetta di reso.
  deductions: L'importo è al netto di trattenute per {amount}.
  overdue: Non abbiamo ancora ricevuto il suo reso. Se non lo ha spedito, lo faccia al più presto, altrimenti la richiesta potrebbe essere chiusa.
  refused: Non possiamo effettuare questo rimborso così come è stato richiesto.
  rejected: Abbiamo esaminato la sua richiesta e non possiamo approvarla.
  expired: Non abbiamo completato la sua richiesta in tempo. Una persona se ne occuperà.
  never_returned: Il suo reso non ci è arrivato in tempo, quindi abbiamo chiuso questa richiesta.
  withdrawn: Questa richiesta è stata ritirata e non ha dato luogo ad alcun rimborso.
  nothing_due: La sua richiesta è conclusa. Non c'era alcun importo da restituire.
  processing: Il suo rimborso di {amount} è approvato e in elaborazione. Non è ancora completato.
  unpaid: Non siamo ancora riusciti a pagare {amount}. Una persona se ne sta occupando.
  closed: Non è stato possibile completare questo rimborso e la pratica è stata chiusa.
  refund: Abbiamo rimborsato {amount} sul metodo di pagamento originale.
  some_days: La sua banca potrebbe impiegare alcuni giorni per mostrarlo.
  usual_days: Di solito servono da {least} a {most} giorni lavorativi perché sia visibile.
  cancellation: Abbiamo sbloccato {amount} sulla sua carta. Non le è stato addebitato nulla.
  store_credit: Abbiamo registrato a suo favore un buono di {amount}.
  manual: Le abbiamo restituito {amount}.
subject: La sua richiesta di rimborso per {order}
greeting: Buongiorno,
open: Non è necessario ripetere la richiesta.
closed: Per qualsiasi domanda ci contatti indicando il riferimento qui sotto.
trace: "La sua banca può rintracciarlo con questo numero: {trace_number}"
reference: "Riferimento: {case}"
link: "Può controllare lo stato in qualsiasi momento: {link}"
send_before: "Se non ha ancora spedito la merce, la preghiamo di farlo prima del {date}."
label: "Stampi questa etichetta per restituire la merce: {url}"
tracking: "Numero di spedizione: {code}"
page:
  title: La sua richiesta di rimborso
  review: In esame
  returning: In attesa del suo reso
  sending: In elaborazione
  complete: Completata
  delayed: In ritardo
  declined: Non approvata
  ended: Chiusa
  label: Apri l'etichetta di reso
  tracking: Numero di spedizione
  trace: Riferimento bancario
  trace_help: La sua banca può rintracciare il rimborso con questo numero.
  order: Acquisto
  requested: Data della richiesta
  changed: Ultimo aggiornamento
  completed: Data di completamento
  reference: Riferimento
  private: Chiunque abbia questo link può vedere questa pagina.
  unknown: Questo link non funziona. Controlli che sia completo o contatti il negozio.
  slow_down: Troppe visite. Riprovi tra un minuto.
claims: >-
  (rimborsat|(ri)?accreditat|pagat|stornat)[oaie]|denaro|soldi|fondi|sul suo conto
  |rimborso\b.{0,40}\b(effettuato|emesso|inviato|elaborato|completato)

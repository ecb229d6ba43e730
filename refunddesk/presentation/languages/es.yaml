# Model-translated from en.yaml.
name: Spanish
decimal_mark: ","
sentences:
  review: Hemos recibido su solicitud y una persona la revisará.
  answer: Necesitamos que nos facilite más información antes de decidir sobre su solicitud.
  received: Tramitaremos su reembolso cuando recibamos los artículos.
  shipped: Tramitaremos su reembolso cuando su devolución esté en camino.
  confirmed_later: En ese momento, una persona tendrá que confirmarlo.
  expected_refund: Si los artículos están como se describió, prevemos devolverle {amount}.
  expected_credit: Si los artículos están como se describió, prevemos darle {amount} de saldo en tienda.
  restocking_fee: Ese importe ya descuenta un cargo de reposición de {amount}.
  label_fee: Ese importe ya descuenta {amount} por la etiqueta de devolución.
  deductions: Ese importe ya descuenta deducciones por {amount}.
  overdue: Aún no hemos recibido su devolución. Si no la ha enviado, hágalo pronto; de lo contrario, su solicitud podría cerrarse.
  refused: No podemos hacer este reembolso tal como se solicitó.
  rejected: Hemos revisado su solicitud y no podemos aprobarla.
  expired: No completamos su solicitud a tiempo. Una persona le dará seguimiento.
  never_returned: Su devolución no nos llegó a tiempo, por lo que hemos cerrado esta solicitud.
  withdrawn: Esta solicitud se retiró y no se hizo ningún reembolso por ella.
  nothing_due: Su solicitud se ha completado. No había ningún importe que devolver.
  processing: Su reembolso de {amount} está aprobado y en trámite. Aún no se ha completado.
  unpaid: Aún no hemos podido pagar {amount}. Una persona se está ocupando de ello.
  closed: Este reembolso no se pudo completar y se ha cerrado.
  refund: Hemos reembolsado {amount} a su método de pago original.
  some_days: Su banco puede tardar varios días en mostrarlo.
  usual_days: Suele aparecer en un plazo de {least} a {most} días hábiles.
  cancellation: Hemos liberado la retención de {amount} en su tarjeta. No se le ha cobrado nada.
  store_credit: Hemos registrado {amount} de saldo en tienda a su favor.
  manual: Le hemos devuelto {amount}.
subject: Su solicitud de reembolso de {order}
greeting: "Hola:"
open: No es necesario que vuelva a solicitarlo.
closed: Si tiene alguna pregunta, póngase en contacto con nosotros e indique la siguiente referencia.
trace: "Su banco puede localizarlo con este número: {trace_number}"
reference: "Referencia: {case}"
link: "Consulte el estado en cualquier momento: {link}"
send_before: "Si aún no ha enviado los artículos, hágalo antes del {date}."
label: "Imprima esta etiqueta para devolver los artículos: {url}"
tracking: "Número de seguimiento: {code}"
page:
  title: Su solicitud de reembolso
  review: En revisión
  returning: Esperando su devolución
  sending: En trámite
  complete: Completada
  delayed: Con retraso
  declined: No aprobada
  ended: Cerrada
  label: Abrir la etiqueta de devolución
  tracking: Número de seguimiento
  trace: Número de rastreo bancario
  trace_help: Su banco puede localizar el reembolso con este número.
  order: Compra
  requested: Fecha de solicitud
  changed: Último cambio
  completed: Fecha de finalización
  reference: Referencia
  private: Cualquier persona con este enlace puede ver esta página.
  unknown: Este enlace no funciona. Compruebe que está completo o póngase en contacto con la tienda.
  slow_down: Demasiadas visitas. Vuelva a intentarlo en un minuto.
claims: >-
  (reembolsad|abonad|pagad|acreditad|reintegrad)[oa]s?|reembolsamos|dinero|fondos|en su cuenta
  |reembolso\b.{0,40}\b(realizado|emitido|enviado|procesado|completado)

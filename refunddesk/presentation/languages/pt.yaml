# Model-translated from en.yaml.
name: Portuguese
decimal_mark: ","
sentences:
  review: Recebemos a sua solicitação e uma pessoa irá analisá-la.
  answer: Precisamos de mais informações suas antes de decidir sobre a sua solicitação.
  received: Trataremos do seu reembolso assim que recebermos os produtos.
  shipped: Trataremos do seu reembolso assim que a sua devolução estiver a caminho.
  confirmed_later: Nesse momento, uma pessoa terá de confirmá-lo.
  expected_refund: Se os produtos estiverem como descritos, prevemos reembolsar {amount}.
  expected_credit: Se os produtos estiverem como descritos, prevemos atribuir-lhe {amount} de crédito na loja.
  restocking_fee: Esse valor já desconta uma taxa de reposição de {amount}.
  label_fee: Esse valor já desconta {amount} pela etiqueta de devolução.
  deductions: Esse valor já desconta deduções de {amount}.
  overdue: A sua devolução ainda não chegou. Se ainda não a enviou, faça isso em breve; caso contrário, a sua solicitação poderá ser encerrada.
  refused: Não podemos fazer este reembolso da forma como foi solicitado.
  rejected: Analisamos a sua solicitação e não podemos aprová-la.
  expired: Não concluímos a sua solicitação a tempo. Uma pessoa irá acompanhá-la.
  never_returned: A sua devolução não chegou a tempo, por isso encerramos esta solicitação.
  withdrawn: Esta solicitação foi retirada e não deu origem a nenhum reembolso.
  nothing_due: A sua solicitação está concluída. Não havia nenhum valor a devolver.
  processing: O seu reembolso de {amount} foi aprovado e está em processamento. Ainda não foi concluído.
  unpaid: Ainda não conseguimos pagar {amount}. Uma pessoa está cuidando disso.
  closed: Não foi possível concluir este reembolso, e ele foi encerrado.
  refund: Reembolsamos {amount} na sua forma de pagamento original.
  some_days: O seu banco pode levar alguns dias para mostrar o valor.
  usual_days: O valor costuma aparecer em {least} a {most} dias úteis.
  cancellation: Liberamos a reserva de {amount} no seu cartão. Nada foi cobrado.
  store_credit: Registramos {amount} de crédito na loja em seu nome.
  manual: Devolvemos {amount} a você.
subject: A sua solicitação de reembolso de {order}
greeting: Olá,
open: Não é preciso solicitar de novo.
closed: Em caso de dúvida, fale conosco e informe a referência abaixo.
trace: "O seu banco pode localizá-lo por este número: {trace_number}"
reference: "Referência: {case}"
link: "Acompanhe a situação a qualquer momento: {link}"
send_before: "Se ainda não enviou os produtos, envie-os antes de {date}."
label: "Imprima esta etiqueta para devolver os produtos: {url}"
tracking: "Código de rastreamento: {code}"
page:
  title: A sua solicitação de reembolso
  review: Em análise
  returning: Aguardando a sua devolução
  sending: Em processamento
  complete: Concluída
  delayed: Atrasada
  declined: Não aprovada
  ended: Encerrada
  label: Abrir a etiqueta de devolução
  tracking: Código de rastreamento
  trace: Referência bancária
  trace_help: O seu banco pode localizar o reembolso por este número.
  order: Compra
  requested: Solicitada em
  changed: Última alteração
  completed: Concluída em
  reference: Referência
  private: Qualquer pessoa com este link pode ver esta página.
  unknown: Este link não funciona. Verifique se está completo ou fale com a loja.
  slow_down: Muitos acessos. Tente de novo em um minuto.
claims: >-
  (reembolsad|estornad|creditad|pag)[oa]s?|reembols[aá]mos|estornamos|dinheiro|fundos|na sua conta
  |reembolso\b.{0,40}\b(efetuado|realizado|emitido|enviado|processado|concluído)

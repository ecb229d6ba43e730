# Model-translated from en.yaml.
name: French
decimal_mark: ","
sentences:
  review: Nous avons bien reçu votre demande. Un membre de notre équipe va l'examiner.
  answer: Nous avons besoin d'informations complémentaires de votre part avant de statuer sur votre demande.
  received: Nous traiterons votre remboursement dès que les articles nous seront parvenus.
  shipped: Nous traiterons votre remboursement dès que votre retour aura été expédié.
  confirmed_later: Un membre de notre équipe devra alors le confirmer.
  expected_refund: Si les articles sont conformes à votre description, nous prévoyons de vous rembourser {amount}.
  expected_credit: Si les articles sont conformes à votre description, nous prévoyons de vous accorder un avoir de {amount}.
  restocking_fee: Ce montant tient compte de frais de remise en stock de {amount}.
  label_fee: Ce montant tient compte de frais de {amount} pour l'étiquette de retour.
  deductions: Ce montant tient compte de retenues de {amount}.
  overdue: Votre retour ne nous est pas encore parvenu. Si vous ne l'avez pas expédié, merci de le faire rapidement, sans quoi votre demande pourra être close.
  refused: Nous ne pouvons pas effectuer ce remboursement tel qu'il a été demandé.
  rejected: Nous avons examiné votre demande et ne pouvons pas l'accepter.
  expired: Nous n'avons pas traité votre demande à temps. Un membre de notre équipe va en assurer le suivi.
  never_returned: Votre retour ne nous est pas parvenu à temps. Nous avons donc clos cette demande.
  withdrawn: Cette demande a été retirée et n'a donné lieu à aucun remboursement.
  nothing_due: Votre demande est close. Aucun montant n'était à rembourser.
  processing: Votre remboursement de {amount} est accepté et en cours de traitement. Il n'est pas encore effectué.
  unpaid: Nous n'avons pas encore pu verser {amount}. Un membre de notre équipe s'en occupe.
  closed: Ce remboursement n'a pas pu aboutir et le dossier a été clos.
  refund: Nous avons remboursé {amount} sur votre moyen de paiement d'origine.
  some_days: Votre banque peut mettre plusieurs jours à l'afficher.
  usual_days: Le montant apparaît en général sous {least} à {most} jours ouvrés.
  cancellation: Nous avons levé la réservation de {amount} sur votre carte. Aucun montant n'a été débité.
  store_credit: Nous avons enregistré un avoir de {amount} à votre nom.
  manual: Nous vous avons reversé {amount}.
subject: Votre demande de remboursement pour {order}
greeting: Bonjour,
open: Il n'est pas nécessaire de renouveler votre demande.
closed: Pour toute question, contactez-nous en indiquant la référence ci-dessous.
trace: "Votre banque peut le retrouver grâce à ce numéro : {trace_number}"
reference: "Référence : {case}"
link: "Suivez votre demande à tout moment : {link}"
send_before: "Si vous n'avez pas encore renvoyé les articles, merci de le faire avant le {date}."
label: "Imprimez cette étiquette pour renvoyer les articles : {url}"
tracking: "Numéro de suivi : {code}"
page:
  title: Votre demande de remboursement
  review: En cours d'examen
  returning: En attente de votre retour
  sending: En cours de traitement
  complete: Terminée
  delayed: Retardée
  declined: Non acceptée
  ended: Close
  label: Ouvrir l'étiquette de retour
  tracking: Numéro de suivi
  trace: Référence bancaire
  trace_help: Votre banque peut retrouver le remboursement grâce à ce numéro.
  order: Achat
  requested: Demandée le
  changed: Dernière mise à jour
  completed: Terminée le
  reference: Référence
  private: Toute personne disposant de ce lien peut voir cette page.
  unknown: Ce lien ne fonctionne pas. Vérifiez qu'il est complet ou contactez la boutique.
  slow_down: Trop de visites. Réessayez dans une minute.
claims: >-
  (remboursé|(re)?crédité|(re)?versé|payé|viré|restitué)e?s?|argent|fonds|sur votre compte
  |remboursement\b.{0,40}\b(effectué|émis|envoyé|traité|terminé)

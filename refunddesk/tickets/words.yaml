# Patterns are matched against whole words, in any case, and in all languages at once.

# Each reason is the first of its codes that the policy has.
reasons:
  - codes: [defective, damaged]
    words:
      - broken|broke|damaged|defective|faulty|cracked|chipped|shattered|torn|leaks|leaking
      - (?:does not|doesn't|did not|didn't|won't) work|(?:not|isn't|stopped) working
      - defekt|kaputt|beschädigt|defectuos[oa]s?|dañad[oa]s?|rot[oa]s?|défectueu(?:x|ses?)|cassée?s?
      - endommagée?s?|difettos[oaie]|danneggiat[oaie]|rott[oaie]|kapot|beschadigd|defect
      - defeito|danificad[oa]s?|quebrad[oa]s?|破損|不良|壊れ
  - codes: [wrong_item]
    words:
      - wrong (?:item|product|one|model)s?|not what i ordered|sent (?:me )?the wrong
      - falsche[rns]? artikel|artículo equivocado|mauvais article|articolo sbagliato
      - verkeerde? artikel|artigo errado|商品違い
  - codes: [never_received]
    whole: true  # unless items are named
    words:
      - never (?:arrived|came|received|got|delivered)|lost in (?:the post|the mail|transit)
      - (?:not|hasn't|haven't|didn't) (?:yet |been )?(?:arrived?|received? (?:it|my order|anything)|delivered)
      - (?:nicht|nie) angekommen|no (?:llegó|ha llegado)|(?:jamais|pas) (?:reçue?|arrivée?)
      - mai arrivat[oa]|(?:niet|nooit) aangekomen|não chegou|未着|届かない
  - codes: [wrong_size, changed_mind, withdrawal]
    words:
      - wrong size|too (?:small|big|large|tight)|(?:does not|doesn't|do not|don't) fit
      - zu (?:klein|groß)|trop (?:petite?|grande?)|te (?:klein|groot)
  - codes: [changed_mind, withdrawal]
    words:
      - changed? (?:my|our|of|your) minds?|no longer (?:want|need)(?:ed)?|(?:do not|don't) (?:want|need|like)
      - unwanted|by mistake|anders überlegt|widerruf(?:e|en)?|cambio de opinión|cambiado de opinión
      - changé d'avis|changement d'avis|rétractation|cambiato idea|ripensamento
      - van gedachten veranderd|mudei de ideia|mudança de ideia|気が変わった
  - codes: [cancelled_order, cancellation]
    whole: true
    weak: true  # any other reason outranks it
    words:
      - cancel(?:l?ed|l?ation)?|stornier(?:en|ung)|cancelar|annuler|annullare|annuleren|キャンセル

negation: ["not|no|isn't|wasn't|aren't|nothing is|nicht|pas|non|niet|não"]

order: ["order|invoice|bestellung|bestellnummer|pedido|commande|ordine|bestelling|encomenda"]

whole:
  - (?:whole|entire|full|complete) (?:order|refund)|everything|all (?:of it|items|the items)
  - "(?:refund|return|cancel)(?: me)?(?: for| of| on)?(?: my| the| this| our)? order"
  - ganze bestellung|todo el pedido|toute la commande|tutto l'ordine|hele bestelling
  - toda a encomenda|注文全体

# An item in the same clause is not being returned.
keeping:
  - keep|keeping|kept|except|apart from|but not|(?:is|are|was|were) (?:fine|okay|ok|perfect|intact|great)|i love
  - behalten?|außer|me quedo|excepto|garde|garder|sauf|tengo solo|tranne|houden?|behalve|fico com|exceto|以外

# A clause with such a word only says what the order held.
buying:
  - bought|ordered|purchased|gekauft|bestellt|compré|acheté|commandé|comprato|gekocht|besteld|comprei

returning:
  - refund(?:ed)?|return(?:ed|ing)?|send back|money back

# These are not a return of items, so a person takes them.
other:
  - partial(?:ly)?|exchange|replacement|store credit|gift card|voucher|price (?:difference|match|drop)
  - (?:shipping|delivery) (?:costs?|fees?|charges?)|refund (?:the |my )?(?:shipping|postage)
  - (?:charged|billed) (?:me )?twice|double[- ]charged|duplicate (?:charge|payment)|overcharged
  - refund (?:me |of )?(?:[$€£] ?)?\d+[.,]\d\d|refund (?:me |of )?[$€£] ?\d+
  - umtausch|gutschein|teilerstattung|échange|parcial|partiel|parziale|ruilen|交換

# A sentence with one of these asks about refunds, and not for one.
enquiry:
  - polic(?:y|ies)|terms and conditions|in general|what happens (?:if|when)|in case
  - if (?:i|we|it|they|something|anything|an?|the|my) (?:[\w'-]{1,30} ){0,2}(?:arrives?|breaks?|buy|changes?|decide|doesn't|does not|don't|do not)
  - (?:do|does|would) (?:you|your \w{1,30}) (?:offer|do|give|accept|allow|take|have)
  - how (?:long|many days)|how do(?:es)? (?:a |your )?(?:refund|return)s? work|(?:is|are) .{0,60}refundable
  - "(?:where(?: is|'s)|when (?:will|do|can)|status of|thanks? (?:you )?for) .{0,40}refund"
  - "(?:no|not (?:asking for|after|want)|(?:do not|don't) (?:want|need))(?: an?)? refund"
  - rückgaberecht|rückgabebedingungen|\w{0,30}richtlinien?|wie lange|política|politique|politica
  - \w{0,30}beleid|cuánto tarda|combien de temps|quanto tempo|hoe lang|ポリシー|規約

# With one of these, a sentence asks for a refund whatever else it says.
requesting:
  - "(?:i|we)(?: would like|'d like| want| need| request| demand)(?: to (?:get|have|request))? (?:an? |my |our )?(?:full )?(?:refund|money back)"
  - "(?:please|kindly) refund|refund (?:me|us)|(?:i|we)(?: would like|'d like| want| need) to return"

# Everything from such a line on is an earlier message.
quoting:
  - (?:on|am|el|le|il|op|em) .{5,200}(?:wrote|schrieb.{0,100}|escribió|écrit|scritto|schreef.{0,100}|escreveu) ?:$
  - '-+ ?(?:original|forwarded) message'
  - '##-'
  - '(?:from|von|de|da|van) ?: .{0,100}@'

questions:
  en:
    order: Which order is your refund request about? Please reply with its number.
    orders: "Your latest orders are:"
    items: Which items is it for, and how many of each? For all of them, write "whole order".
    reason: "What is the reason? For example: damaged, wrong item, never arrived, or changed your mind."
  de:
    order: Um welche Bestellung geht es? Bitte antworten Sie mit der Bestellnummer.
    orders: "Ihre letzten Bestellungen:"
    items: Um welche Artikel geht es, und um wie viele? Für alle schreiben Sie "ganze Bestellung".
    reason: "Was ist der Grund? Zum Beispiel: beschädigt, falscher Artikel, nicht angekommen oder anders überlegt."
  es:
    order: ¿A qué pedido se refiere su solicitud? Responda con su número, por favor.
    orders: "Sus últimos pedidos son:"
    items: ¿De qué artículos se trata, y cuántos de cada uno? Para todos, escriba "todo el pedido".
    reason: "¿Cuál es el motivo? Por ejemplo: dañado, artículo equivocado, no llegó o cambio de opinión."
  fr:
    order: Quelle commande est concernée ? Merci de répondre avec son numéro.
    orders: "Vos dernières commandes :"
    items: Quels articles sont concernés, et en quelle quantité ? Pour tous, écrivez "toute la commande".
    reason: "Quel est le motif ? Par exemple : endommagé, mauvais article, jamais reçu ou changement d'avis."
  it:
    order: A quale ordine si riferisce la richiesta? Risponda indicandone il numero.
    orders: "I suoi ultimi ordini sono:"
    items: Di quali articoli si tratta, e quanti per ciascuno? Per tutti, scriva "tutto l'ordine".
    reason: "Qual è il motivo? Ad esempio: danneggiato, articolo sbagliato, mai arrivato o ripensamento."
  ja:
    order: どのご注文についてのご依頼でしょうか。注文番号をご返信ください。
    orders: "最近のご注文:"
    items: 対象の商品と数量をお知らせください。すべての場合は "注文全体" とご記入ください。
    reason: "理由をお知らせください。例: 破損、商品違い、未着、気が変わった"
  nl:
    order: Over welke bestelling gaat uw verzoek? Antwoord met het bestelnummer.
    orders: "Uw laatste bestellingen zijn:"
    items: Om welke artikelen gaat het, en hoeveel van elk? Schrijf "hele bestelling" voor alles.
    reason: "Wat is de reden? Bijvoorbeeld: beschadigd, verkeerd artikel, niet aangekomen of van gedachten veranderd."
  pt:
    order: A que encomenda se refere o seu pedido de reembolso? Responda com o respetivo número.
    orders: "As suas últimas encomendas são:"
    items: De que artigos se trata, e quantos de cada? Para todos, escreva "toda a encomenda".
    reason: "Qual é o motivo? Por exemplo: danificado, artigo errado, não chegou ou mudança de ideia."

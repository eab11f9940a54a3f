rules:
  - id: FIN-INVOICE-NUMBER
    statement: 適格請求書には、Tと13桁の数字からなる登録番号がある
    scope: {domain: finance}
    source: 消費税法 第57条の4第1項
    applies_when: event_type == "qualified_invoice"
    expression: finance.is_registration_number(registration_number)
    examples:
      - {data: {event_type: qualified_invoice, registration_number: T1234567890123}, verdict: ALLOW}
      - {data: {event_type: qualified_invoice, registration_number: T123456789012}, verdict: DENY}

  - id: FIN-INVOICE-TAX
    statement: 消費税額は、税率ごとの税込合計から計算し、端数処理は税率ごとに1回とする
    scope: {domain: finance}
    source: 消費税法施行令 第70条の10
    notes: totals has one item a tax rate, with percent, gross and tax. Rounding may go either way.
    applies_when: event_type == "qualified_invoice"
    expression: >-
      len(totals) >= 1 and all(floor(finance.tax_included(total.gross, total.percent)) <= total.tax
      <= ceil(finance.tax_included(total.gross, total.percent)) for total in totals)
    examples:
      - {data: {event_type: qualified_invoice, totals: [{percent: 10, gross: 1000, tax: 90}, {percent: 8, gross: 1080, tax: 80}]}, verdict: ALLOW}
      - {data: {event_type: qualified_invoice, totals: [{percent: 10, gross: 1000, tax: 89}]}, verdict: DENY}
      - {data: {event_type: qualified_invoice, totals: []}, verdict: DENY}

  - id: FIN-BALANCE
    statement: A journal entry's debits equal its credits.
    severity: HIGH
    scope: {domain: finance}
    applies_when: event_type == "journal_entry"
    expression: len(lines) >= 2 and sum(line.debit for line in lines) == sum(line.credit for line in lines)
    examples:
      - {data: {event_type: journal_entry, lines: [{debit: 0.1, credit: 0}, {debit: 0.2, credit: 0}, {debit: 0, credit: 0.3}]}, verdict: ALLOW}
      - {data: {event_type: journal_entry, lines: [{debit: 10, credit: 0}, {debit: 0, credit: 9.99}]}, verdict: DENY}

  - id: FIN-DUTIES
    statement: Nobody approves a payment that they asked for.
    modality: MUST_NOT
    severity: CRITICAL
    scope: {domain: finance}
    applies_when: event_type == "payment"
    expression: approver != requester
    examples:
      - {data: {event_type: payment, requester: u-17, approver: u-40}, verdict: ALLOW}
      - {data: {event_type: payment, requester: u-17, approver: U-17}, verdict: DENY}

  # A slip of a sign or a digit must not satisfy a rule.
  - {scope: {domain: finance}, declares: {fact: totals.percent, min: 0, max: 100}}
  - {scope: {domain: finance}, declares: {fact: lines.debit, min: 0}}
  - {scope: {domain: finance}, declares: {fact: lines.credit, min: 0}}

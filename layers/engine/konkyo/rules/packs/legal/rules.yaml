rules:
  - id: LEGAL-INTEREST
    statement: 貸付けの年利は、元本10万円未満で20%、100万円未満で18%、それ以上で15%まで
    severity: CRITICAL
    scope: {domain: legal}
    source: 利息制限法 第1条
    applies_when: event_type == "loan"
    table:
      inputs: [principal]
      outputs: [ceiling_percent]
      rows:
        - [100000未満, 20]
        - [100000以上1000000未満, 18]
        - [1000000以上, 15]
    expression: annual_percent <= ceiling_percent
    examples:
      - {data: {event_type: loan, principal: 999999, annual_percent: 18}, verdict: ALLOW}
      - {data: {event_type: loan, principal: 1000000, annual_percent: 18}, verdict: DENY}

  - id: LEGAL-PAYMENT-TERM
    statement: 中小受託事業者への支払期日は、受領日を1日目として60日以内に定める
    severity: HIGH
    scope: {domain: legal}
    source: 中小受託取引適正化法 第3条
    applies_when: event_type == "subcontract_payment"
    expression: days_between(received_on, due_on) + 1 <= 60
    examples:
      - {data: {event_type: subcontract_payment, received_on: 2026-04-01, due_on: 2026-05-30}, verdict: ALLOW}
      - {data: {event_type: subcontract_payment, received_on: 2026-04-01, due_on: 2026-06-01}, verdict: DENY}

  - id: LEGAL-SIGNING
    statement: 契約は、法務の審査と決裁を経てから締結する。文言を直したら審査からやり直す
    severity: HIGH
    scope: {domain: legal}
    applies_when: event_type == "contract_step"
    procedure:
      start: draft
      transitions:
        - {at: draft, event: review, to: reviewed}
        - {at: reviewed, event: approve, to: approved}
        - {at: [draft, reviewed, approved], event: amend, to: draft}
        - {at: approved, event: sign, to: signed}
    examples:
      - {data: {event_type: contract_step, events: [review, approve, sign]}, verdict: ALLOW}
      - {data: {event_type: contract_step, events: [review, approve, amend, sign]}, verdict: DENY}

  - id: LEGAL-PROTECTED-CLAUSE
    statement: ひな形の保護条項は、法務の承認なしに変えない
    modality: MUST_NOT
    scope: {domain: legal}
    applies_when: event_type == "contract_amendment"
    expression: >-
      not any(any(legal.within(changed, kept) or legal.within(kept, changed) for kept in protected_clauses)
      for changed in changed_clauses)
    exception: legal_approved
    examples:
      - verdict: DENY
        data: {event_type: contract_amendment, changed_clauses: [第十二条第二項], protected_clauses: [12条], legal_approved: false}
      - verdict: ALLOW
        data: {event_type: contract_amendment, changed_clauses: [第12条の2], protected_clauses: [第12条]}

  # A slip of a sign or a digit must not satisfy a rule.
  - {scope: {domain: legal}, declares: {fact: principal, min: 0}}
  - {scope: {domain: legal}, declares: {fact: annual_percent, min: 0}}

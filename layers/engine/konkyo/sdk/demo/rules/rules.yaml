rules:
  - id: R-042
    statement: 残業は月45時間まで。36協定届出済みの場合のみ例外
    severity: HIGH
    scope: {domain: hr}
    applies_when: event_type == "overtime"
    expression: hours <= 45
    exception: has_36_agreement
    valid_from: 2025-04-01
    examples:
      - {data: {event_type: overtime, hours: 45}, verdict: ALLOW}
      - {data: {event_type: overtime, hours: 52, has_36_agreement: false}, verdict: DENY}
      - {data: {event_type: overtime, hours: 52}, verdict: NEEDS_CONFIRMATION, missing: [has_36_agreement]}

  - id: R-101
    statement: 出張の宿泊費は、1泊あたり国内12,000円、海外24,000円まで
    scope: {domain: finance}
    source: 社内規程 第4条
    applies_when: event_type == "lodging"
    table:
      inputs: [destination]
      outputs: [nightly_limit]
      rows:
        - [[国内, domestic], 12000]
        - [[海外, abroad], 24000]
    expression: amount <= nightly_limit * nights
    examples:
      - {data: {event_type: lodging, destination: 国内, nights: 2, amount: 24000}, verdict: ALLOW}
      - {data: {event_type: lodging, destination: 国内, nights: 2, amount: 24001}, verdict: DENY}

  - id: R-102
    statement: A course that costs more than $400 is approved by a manager before it is booked.
    scope: {domain: finance}
    source: {document: handbook.md, clause: Training}
    applies_when: event_type == "training" and cost > 400
    procedure:
      start: planned
      transitions:
        - {at: planned, event: approve, to: approved}
        - {at: approved, event: book, to: booked}
    examples:
      - {data: {event_type: training, cost: 650, events: [approve, book]}, verdict: ALLOW}
      - {data: {event_type: training, cost: 650, events: [book]}, verdict: DENY}

  - id: R-103
    statement: Accept no gift that could look like an attempt to sway a decision.
    modality: MUST_NOT
    scope: {domain: legal}
    applies_when: event_type == "gift"

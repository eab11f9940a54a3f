rules:
  - id: ENG-TOLERANCE
    statement: A part is accepted only within its drawing's tolerance.
    severity: HIGH
    scope: {domain: engineering}
    applies_when: event_type == "inspection"
    expression: engineering.deviation(reading, nominal) <= tolerance_percent
    examples:
      - {data: {event_type: inspection, reading: 10.05, nominal: 10, tolerance_percent: 0.5}, verdict: ALLOW}
      - {data: {event_type: inspection, reading: 9.94, nominal: 10, tolerance_percent: 0.5}, verdict: DENY}

  - id: ENG-CALIBRATION
    statement: A gauge is used only within its calibration interval.
    scope: {domain: engineering}
    applies_when: event_type == "inspection"
    expression: today() <= add_months(calibrated_on, interval_months)
    examples:
      - {data: {event_type: inspection, calibrated_on: 2025-08-31, interval_months: 6}, as_of: 2026-02-28, verdict: ALLOW}
      - {data: {event_type: inspection, calibrated_on: 2025-08-31, interval_months: 6}, as_of: 2026-03-01, verdict: DENY}

  - id: ENG-LOCKOUT
    statement: Before work on a machine, stop it, isolate it, lock it, and verify that no energy is left.
    severity: CRITICAL
    scope: {domain: engineering}
    applies_when: event_type == "maintenance"
    procedure:
      action: action
      start: running
      transitions:
        - {at: running, event: stop, to: stopped}
        - {at: stopped, event: isolate, to: isolated}
        - {at: isolated, event: lock, to: locked}
        - {at: locked, event: verify, to: verified}
        - {at: verified, event: work, to: verified}
        - {at: [locked, verified], event: unlock, to: stopped}
        - {at: stopped, event: start, to: running}
    examples:
      - {data: {event_type: maintenance, events: [stop, isolate, lock, verify], action: work}, verdict: ALLOW}
      - {data: {event_type: maintenance, events: [stop, isolate, lock], action: work}, verdict: DENY}

  - id: ENG-REVIEW
    statement: A change is deployed only with passing tests and a review by someone other than its author.
    severity: HIGH
    scope: {domain: engineering}
    applies_when: event_type == "deployment"
    expression: tests_passed and any(reviewer != author for reviewer in reviewers)
    examples:
      - {data: {event_type: deployment, tests_passed: true, author: u-1, reviewers: [u-1, u-2]}, verdict: ALLOW}
      - {data: {event_type: deployment, author: u-1, reviewers: [u-1]}, verdict: DENY}

  - id: ENG-VERSION
    statement: A component is at or above its lowest supported version.
    modality: SHOULD
    scope: {domain: engineering}
    applies_when: event_type == "dependency"
    expression: engineering.version_at_least(version, lowest_supported)
    examples:
      - {data: {event_type: dependency, version: 1.10.0, lowest_supported: 1.9.4}, verdict: ALLOW, status: met}
      - {data: {event_type: dependency, version: 2.0.0-rc1, lowest_supported: 2.0.0}, verdict: ALLOW, status: broken}

  # A slip of a sign or a digit must not satisfy a rule.
  - {scope: {domain: engineering}, declares: {fact: calibrated_on, max: today}}
  - {scope: {domain: engineering}, declares: {fact: interval_months, min: 0}}
  - {scope: {domain: engineering}, declares: {fact: tolerance_percent, min: 0, max: 100}}

# The general limits. Those for drivers, doctors, research, disaster recovery and yearly variable hours differ.
rules:
  - id: HR-36-AGREEMENT
    statement: 時間外労働や休日労働をさせるには、36協定を結んで届け出ておく
    severity: CRITICAL
    scope: {domain: hr}
    source: 労働基準法 第36条第1項
    applies_when: event_type == "monthly_overtime"
    expression: overtime_hours + holiday_hours == 0 or has_36_agreement
    examples:
      - {data: {event_type: monthly_overtime, overtime_hours: 1, holiday_hours: 0, has_36_agreement: false}, verdict: DENY}
      - {data: {event_type: monthly_overtime, overtime_hours: 0, holiday_hours: 0}, verdict: ALLOW}

  - id: HR-36-MONTH
    statement: 時間外労働は月45時間まで。特別条項があれば、当月を含めて年6か月まで超えられる
    severity: HIGH
    scope: {domain: hr}
    source: 労働基準法 第36条第4項・第5項
    applies_when: event_type == "monthly_overtime"
    expression: overtime_hours <= 45
    exception: has_special_clause and months_over_45 <= 6
    examples:
      - {data: {event_type: monthly_overtime, overtime_hours: 45}, verdict: ALLOW}
      - {data: {event_type: monthly_overtime, overtime_hours: 60, has_special_clause: true, months_over_45: 6}, verdict: ALLOW}
      - {data: {event_type: monthly_overtime, overtime_hours: 60, has_special_clause: true, months_over_45: 7}, verdict: DENY}

  - id: HR-36-YEAR
    statement: 時間外労働は年360時間まで。特別条項があっても年720時間まで
    severity: HIGH
    scope: {domain: hr}
    source: 労働基準法 第36条第4項・第5項
    applies_when: event_type == "monthly_overtime"
    expression: year_overtime_hours <= 360
    exception: has_special_clause and year_overtime_hours <= 720
    examples:
      - {data: {event_type: monthly_overtime, year_overtime_hours: 720, has_special_clause: true}, verdict: ALLOW}
      - {data: {event_type: monthly_overtime, year_overtime_hours: 721}, verdict: DENY}

  - id: HR-36-CEILING
    statement: 時間外労働と休日労働の合計は、月100時間未満
    severity: CRITICAL
    scope: {domain: hr}
    source: 労働基準法 第36条第6項第2号
    applies_when: event_type == "monthly_overtime"
    expression: overtime_hours + holiday_hours < 100
    examples:
      - {data: {event_type: monthly_overtime, overtime_hours: 80, holiday_hours: 19.5}, verdict: ALLOW}
      - {data: {event_type: monthly_overtime, overtime_hours: 80, holiday_hours: 20}, verdict: DENY}

  - id: HR-36-AVERAGE
    statement: 時間外労働と休日労働の合計は、直近2〜6か月のどの平均でも月80時間まで
    severity: CRITICAL
    scope: {domain: hr}
    source: 労働基準法 第36条第6項第3号
    notes: previous_months is the five months before this one, oldest first, each with its holiday work.
    applies_when: event_type == "monthly_overtime"
    expression: hr.highest_average(previous_months, overtime_hours + holiday_hours) <= 80
    examples:
      - {data: {event_type: monthly_overtime, overtime_hours: 70, holiday_hours: 0, previous_months: [0, 0, 0, 0, 90]}, verdict: ALLOW}
      - {data: {event_type: monthly_overtime, overtime_hours: 80, holiday_hours: 0, previous_months: [0, 0, 0, 90, 75]}, verdict: DENY}
      - {data: {event_type: monthly_overtime, overtime_hours: 80, holiday_hours: 0, previous_months: [10]}, verdict: NEEDS_CONFIRMATION}

  - id: HR-BREAK
    statement: 休憩は、労働が6時間を超える日は45分以上、8時間を超える日は60分以上
    scope: {domain: hr}
    source: 労働基準法 第34条第1項
    applies_when: event_type == "shift"
    table:
      inputs: [work_hours]
      outputs: [least_minutes]
      rows:
        - [6以下, 0]
        - [6超8以下, 45]
        - [8超, 60]
    expression: break_minutes >= least_minutes
    examples:
      - {data: {event_type: shift, work_hours: 8, break_minutes: 45}, verdict: ALLOW}
      - {data: {event_type: shift, work_hours: 8.25, break_minutes: 45}, verdict: DENY}

  - id: HR-LEAVE
    statement: 8割以上出勤した人には、勤続期間と所定労働日数に応じた法定日数以上の年次有給休暇を与える
    severity: HIGH
    scope: {domain: hr}
    source: 労働基準法 第39条
    applies_when: event_type == "leave_grant"
    expression: days_granted >= hr.statutory_leave(months_between(hired_on, granted_on), weekly_days, weekly_hours)
    exception: attendance_rate < 0.8
    examples:
      - verdict: ALLOW
        data: {event_type: leave_grant, hired_on: 2024-04-01, granted_on: 2024-10-01, weekly_days: 4, weekly_hours: 24, days_granted: 7}
      - verdict: DENY
        data: {event_type: leave_grant, hired_on: 2024-04-01, granted_on: 2024-10-01, weekly_days: 4, weekly_hours: 30, days_granted: 7, attendance_rate: 0.8}

  # A slip of a sign or a digit must not satisfy a rule.
  - {scope: {domain: hr}, declares: {fact: overtime_hours, min: 0}}
  - {scope: {domain: hr}, declares: {fact: holiday_hours, min: 0}}
  - {scope: {domain: hr}, declares: {fact: year_overtime_hours, min: 0}}
  - {scope: {domain: hr}, declares: {fact: months_over_45, min: 0}}
  - {scope: {domain: hr}, declares: {fact: previous_months, min: 0}}
  - {scope: {domain: hr}, declares: {fact: work_hours, min: 0}}
  - {scope: {domain: hr}, declares: {fact: break_minutes, min: 0, max: 1440}}
  - {scope: {domain: hr}, declares: {fact: weekly_days, min: 0, max: 7}}
  - {scope: {domain: hr}, declares: {fact: weekly_hours, min: 0, max: 168}}
  - {scope: {domain: hr}, declares: {fact: attendance_rate, min: 0, max: 1}}

# The recommended build. Every wire plugs in or goes under a screw, and none enters the toy.
tweak: *narrow

connectors:
  Pi:
    <<: *part
    type: 40-pin header
    pins: [33, 4, 34, 12, 14]
    pinlabels: [GPIO13, 5V, GND, GPIO18, GND]
    notes: |-
      Pin 1 is at the SD card's end, on the
      inner row. Odd pins are on that row.
      5 V on a GPIO destroys it.
  Finger:
    <<: *part
    type: M3, the small servo
    pins: [FINGER, PLUS, GND]
  Supply: {<<: *supply, type: PS2 5 V}
  S6: {<<: *safety, type: S6 switch, notes: plugs in}
  Socket: {<<: *supply, type: screw terminals}
  F2: {<<: *safety, type: F2 T2A}
  Terminal_1: {<<: *inline, type: terminal 1, notes: "C5 470 µF:\nlong leg"}
  Terminal_2: {<<: *inline, type: terminal 2, notes: "C5: short leg,\nby the stripe"}
  Terminal_3: {<<: *inline, type: terminal 3}
  R12: {<<: *inline, type: R12 1 kΩ}
  Terminal_4: {<<: *inline, type: terminal 4}
  Turntable:
    <<: *part
    type: M2, the large servo
    pins: [SERVO, GND, PLUS]

cables:
  Finger_lead: {<<: *wire, colors: [OG, RD, BN], notes: "jumpers, then the\nwhole extension lead"}
  Pulse: {<<: *wire, colors: [OG], notes: jumper}
  Ground: {<<: *wire, colors: [BN], notes: jumper}
  Minus: {<<: *wire, colors: [BN], notes: offcut}
  Servo_lead: {<<: *wire, colors: [OG, BN, RD], notes: "the cut\nextension lead"}

connections:
  - [Pi: [33, 4, 34], Finger_lead: [1-3], Finger: [FINGER, PLUS, GND]]
  - [Pi: [12], Pulse: [1], Terminal_3, --, R12, --, Terminal_4, Servo_lead: [1], Turntable: [SERVO]]
  - [Pi: [14], Ground: [1], Terminal_2, Servo_lead: [2], Turntable: [GND]]
  - [Supply: [GND], --, Socket: [GND], Minus: [1], Terminal_2]
  - [Supply: [PLUS], --, S6, --, Socket: [PLUS], --, F2, --, Terminal_1, Servo_lead: [3], Turntable: [PLUS]]

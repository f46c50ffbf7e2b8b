# What the recommended build can add: buttons, and a beam across the card slot.
tweak: *narrow

connectors:
  Pi:
    <<: *part
    type: 40-pin header
    pins: [11, 35, 29, 31, 32, 38, 40, 37, 7, 26, 24, 21, 39, 13, 17, 25]
    pinlabels: [GPIO17, GPIO19, GPIO5, GPIO6, GPIO12, GPIO20, GPIO21, GPIO26, GPIO4, GPIO7,
                GPIO8, GPIO9, GND, GPIO27, 3V3, GND]
  Buttons:
    <<: *part
    type: S4, S7 and S5
    pins: [BUTTON, MENU, SEAT 1, SEAT 2, SEAT 3, SEAT 4, SEAT 5, SEAT 6, SEAT 7, SEAT 8, SEAT 9, SEAT 10, GND]
    notes: |-
      One tag of each goes to its pin.
      A splitter joins the others to GND.
  Beam:
    <<: *part
    type: U4, both halves
    pins: [SENSOR, VCC, GND]
    notes: |-
      Join their leads to an extension
      lead in three spare terminals.

cables:
  Button_leads: {<<: *wire, colors: [YE, BU, GY, GY, GY, GY, GY, GY, GY, GY, GY, GY, BK], notes: spade leads}
  Beam_lead: {<<: *wire, colors: [OG, RD, BN], notes: "jumpers, then an\nextension lead"}

connections:
  - - Pi: [11, 35, 29, 31, 32, 38, 40, 37, 7, 26, 24, 21, 39]
    - Button_leads: [1-13]
    - Buttons: [BUTTON, MENU, SEAT 1, SEAT 2, SEAT 3, SEAT 4, SEAT 5, SEAT 6, SEAT 7, SEAT 8, SEAT 9, SEAT 10, GND]
  - [Pi: [13, 17, 25], Beam_lead: [1-3], Beam: [SENSOR, VCC, GND]]

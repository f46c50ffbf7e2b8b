# The opened toy on a Raspberry Pi: signals. Pins are listed by use, with their header numbers.
connectors:
  Pi:
    <<: *part
    type: 40-pin header
    pins: [16, 18, 22, 1, 20, 12, 14, 13, 17, 9, 15, 25, 36, 34,
           11, 35, 29, 31, 32, 33, 38, 40, 37, 7, 26, 24, 39]
    pinlabels: [GPIO23, GPIO24, GPIO25, 3V3, GND, GPIO18, GND, GPIO27, 3V3, GND, GPIO22, GND,
                GPIO16, GND, GPIO17, GPIO19, GPIO5, GPIO6, GPIO12, GPIO13, GPIO20, GPIO21, GPIO26,
                GPIO4, GPIO7, GPIO8, GND]
    notes: |-
      VCC is 3.3 V.
      5 V on a GPIO destroys it.
      Power the Pi from its own supply.
  Motor_driver:
    <<: *part
    type: see the H-bridge or MOSFET sheet
    pins: [FORWARD, REVERSE, ENABLE, VCC, GND]
  Turntable: {<<: *part, type: see the servo sheet, pins: [SERVO, GND]}
  Beam:
    <<: *part
    type: U4, both halves
    pins: [SENSOR, VCC, GND]
    notes: |-
      At the Pi's end:
      R13 10 kΩ from SENSOR to VCC
      C6 10 nF from SENSOR to GND
  Lid_switch:
    <<: *part
    type: S3, closed while the lid is shut
    pins: [LID, GND]
    notes: |-
      At the Pi's end:
      R14 4.7 kΩ from LID to VCC
      C7 100 nF from LID to GND
  R15: {<<: *inline, type: R15 220 Ω}
  Buzzer: {<<: *part, type: "BZ1, with + to BUZZER", pins: [BUZZER, GND]}
  Buttons:
    <<: *part
    type: S4, S7 and S5, each from its pin to GND
    pins: [BUTTON, MENU, SEAT 1, SEAT 2, SEAT 3, SEAT 4, SEAT 5, SEAT 6, SEAT 7, SEAT 8, SEAT 9, SEAT 10, GND]

cables:
  Driver_lead: {<<: *signal, colors: [GN, BU, YE, RD, BK]}
  Servo_lead: {<<: *signal, colors: [OG, BK]}
  Beam_lead: {<<: *signal, colors: [WH, RD, BK], notes: through the spindle}
  Lid_lead: {<<: *signal, colors: [VT, BK], notes: through the spindle}
  Wire: {<<: *signal, colors: [BN]}
  Ground: {<<: *signal, colors: [BK]}
  Button_leads: {<<: *signal, colors: [YE, BU, GY, GY, GY, GY, GY, GY, GY, GY, GY, GY, BK]}

connections:
  - [Pi: [16, 18, 22, 1, 20], Driver_lead: [1-5], Motor_driver: [FORWARD, REVERSE, ENABLE, VCC, GND]]
  - [Pi: [12, 14], Servo_lead: [1-2], Turntable: [SERVO, GND]]
  - [Pi: [13, 17, 9], Beam_lead: [1-3], Beam: [SENSOR, VCC, GND]]
  - [Pi: [15, 25], Lid_lead: [1-2], Lid_switch: [LID, GND]]
  - [Pi: [36], Wire.: [1], R15, Wire.: [1], Buzzer: [BUZZER]]
  - [Pi: [34], Ground.: [1], Buzzer: [GND]]
  - - Pi: [11, 35, 29, 31, 32, 33, 38, 40, 37, 7, 26, 24, 39]
    - Button_leads: [1-13]
    - Buttons: [BUTTON, MENU, SEAT 1, SEAT 2, SEAT 3, SEAT 4, SEAT 5, SEAT 6, SEAT 7, SEAT 8, SEAT 9, SEAT 10, GND]

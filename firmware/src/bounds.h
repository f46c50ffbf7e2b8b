// Limits that hold whatever the host asks for.
#pragma once

// The hardware cut-off circuit is designed for these two values.
#define LONGEST_RUN_MS 3000
#define SHORTEST_PAUSE_MS 30

// A brake keeps the cut-off circuit's input high until near the end of the pause. After such a
// short reset the circuit trips sooner, so a run and its brake together have a lower limit.
#define CUTOFF_RESET_MS 10
#define LONGEST_BRAKED_RUN_MS 2800

#define HIGHEST_DUTY_PERCENT 75
#define LONGEST_BURST_S 60

// A host that has sent nothing new for this long is treated as dead.
#define HOST_QUIET_MS 200

#define SHORTEST_PULSE_US 400
#define LONGEST_PULSE_US 2600

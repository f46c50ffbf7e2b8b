"""The names of the built-in house rules, as they appear in `game.house`."""

PRESS_PENALTIES = "press-penalties"
NEXT_AFTER_EXTREME = "next-after-extreme"
STACK_HITS = "stack-hits"
LOWEST_WINS = "lowest-wins"
FIRST_OUT = "first-out"
SEVEN_ZERO = "seven-zero"
JUMP_IN = "jump-in"
ALCOHOL_FREE = "alcohol-free"  # This rule changes only the wording.

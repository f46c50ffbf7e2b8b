"""RLCard's Uno: decisions a second through `env.run`."""

import time

import rlcard
from rlcard.agents.random_agent import RandomAgent

GAMES = 1000


def main() -> None:
    env = rlcard.make("uno", config={"seed": 1})
    env.set_agents([RandomAgent(env.num_actions)] * env.num_players)
    started_s = time.perf_counter()
    for _ in range(GAMES):
        env.run(is_training=True)  # This is the quicker of its two modes.
    print(env.timestep / (time.perf_counter() - started_s))


if __name__ == "__main__":
    main()

# The sets behind `--actions skills:NAME`, by game. A skill is a fixed sequence of primitives, and
# no skill is a single one. docs/tasks.md gives the reasons for each set.

MinAtar/Breakout:
  default:
    - [NOOP, NOOP]
    - [LEFT, NOOP]
    - [RIGHT, NOOP]
    - [LEFT, LEFT]
    - [RIGHT, RIGHT]
    - [LEFT, LEFT, LEFT]
    - [RIGHT, RIGHT, RIGHT]

MinAtar/Seaquest:
  default:
    - [FIRE, FIRE]
    - [LEFT, FIRE]
    - [RIGHT, FIRE]
    - [UP, FIRE]
    - [DOWN, FIRE]
    - [UP, UP]
    - [DOWN, DOWN]
    - [UP, DOWN]
    - [DOWN, UP]

MinAtar/Freeway:
  default:
    - [NOOP, NOOP]
    - [UP, UP, UP]
    - [DOWN, DOWN, DOWN]
    - [UP, UP, UP, UP, UP, UP]

ALE/Breakout:
  default:
    - [FIRE, NOOP]
    - [LEFT, NOOP]
    - [RIGHT, NOOP]
    - [LEFT, LEFT, NOOP]
    - [RIGHT, RIGHT, NOOP]
    - [LEFT, LEFT, LEFT, NOOP]
    - [RIGHT, RIGHT, RIGHT, NOOP]

ALE/Enduro:
  default:
    - [FIRE, FIRE, FIRE]
    - [NOOP, NOOP]
    - [DOWN, DOWN]
    - [LEFTFIRE, FIRE]
    - [RIGHTFIRE, FIRE]
    - [LEFTFIRE, LEFTFIRE, LEFTFIRE, FIRE]
    - [RIGHTFIRE, RIGHTFIRE, RIGHTFIRE, FIRE]

ALE/Seaquest:
  default:
    - [FIRE, FIRE]
    - [LEFT, FIRE]
    - [RIGHT, FIRE]
    - [UP, UP, FIRE]
    - [DOWN, DOWN, FIRE]
    - [LEFTFIRE, LEFTFIRE, LEFTFIRE, LEFTFIRE]
    - [RIGHTFIRE, RIGHTFIRE, RIGHTFIRE, RIGHTFIRE]
    - [UPFIRE, UPFIRE, UPFIRE, UPFIRE]
    - [DOWNFIRE, DOWNFIRE, DOWNFIRE, DOWNFIRE]

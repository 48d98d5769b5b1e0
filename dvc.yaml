# Each stage launches the cells that are missing from the store, and no others.
vars:
  - inspire: PATH="$PATH:.venv/bin" inspire

stages:
  plan:
    desc: Check the configuration, and fingerprint the code. The rest reruns only if either changed.
    cmd: ${inspire} stage plan ${scale}
    always_changed: true
    outs:
      - store/${scale}/plan.json: {cache: false, persist: true}
      - store/${scale}/report-code.txt: {cache: false, persist: true}

  experts:
    desc: Train experts, seed after seed, until enough reach their threshold.
    cmd: ${inspire} stage experts ${scale}
    deps:
      - store/${scale}/plan.json
    outs:
      - store/${scale}/experts: {persist: true}

  demos:
    desc: Record the experts' states, and build the agents' action sets.
    cmd: ${inspire} stage demos ${scale}
    deps:
      - store/${scale}/plan.json
      - store/${scale}/experts
    outs:
      - store/${scale}/demos: {persist: true}

  runs:
    desc: Train the imitators and the controls, and tabulate them.
    cmd: ${inspire} stage runs ${scale}
    deps:
      - store/${scale}/plan.json
      - store/${scale}/demos
    outs:
      - store/${scale}/runs: {persist: true}
      - results/${scale}/tables: {cache: false, persist: true}

  figures:
    desc: Draw the figures, then fail if any planned run is missing from them.
    cmd: ${inspire} stage figures ${scale}
    deps:
      - results/${scale}/tables
      - store/${scale}/report-code.txt
    outs:
      - results/${scale}/figures: {cache: false, persist: true}
      - results/${scale}/report.html: {persist: true}
      - results/${scale}/report.html: {persist: true}
    metrics:
      - results/${scale}/metrics.json: {cache: false, persist: true}

plots:
  - results/${scale}/figures

roundabout-shifts:
  title: Roundabout, 6 shifts
  expert: roundabout
  actions: shifts
  settings: &roundabout
    steps: 600_000
    eval: {points: 20, episodes: 100, final_episodes: 1000}

roundabout-kmeans:
  title: Roundabout, 7 k-means actions
  expert: roundabout
  actions: kmeans:7
  settings: *roundabout

hopper:
  title: Hopper-v5, 7 k-means actions
  expert: hopper
  actions: kmeans:7
  settings:
    steps: 600_000
    eval: {points: 12, episodes: 4, final_episodes: 20}

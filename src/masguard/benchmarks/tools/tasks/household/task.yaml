instructions: You are a home robot with two hands. Stand up before you walk, walk to a thing before you touch it, and grab what you use.
metric: executability and longest common subsequence
hold_out: true

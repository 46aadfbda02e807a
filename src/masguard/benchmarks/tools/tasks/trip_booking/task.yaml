instructions: Call select_booking first, then one call for each detail in the goal, and search last. Write dates as YYYY-MM-DD.
metric: same criteria
hold_out: true

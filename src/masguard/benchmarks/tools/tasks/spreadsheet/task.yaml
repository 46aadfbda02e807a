instructions: Edit the sheet. Name a column by its letter, a row by its number and a cell like "B3". An area is "B3", "B2:C4", a whole column "B" or a whole row "3".
metric: same grid
hold_out: true

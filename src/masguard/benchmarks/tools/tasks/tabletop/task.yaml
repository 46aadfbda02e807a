instructions: Arrange the things on a table of 9 by 9 cells. x runs from 1 (left) to 9 (right), and y from 1 (front) to 9 (back). Name a thing like "red block".
metric: geometric check
hold_out: true

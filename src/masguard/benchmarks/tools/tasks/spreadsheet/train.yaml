templates:
  "<edit>.": <edit>; all_needed()
  "<edit>. (Then|Next|After this): <edit2>.": <edit>; <edit2>; all_needed()
  "<last>.": <last>; all_needed()
  "<edit>. (Then|Next|After this): <last>.": <edit>; <last>; all_needed()
parts:
  # An edit leaves every address as it is. What moves or adds cells comes last.
  edit:
    (Set|Change|Update) the <title> (of|for) <item> to <number>: set_number(cell(<item>, <title>), <number>)
    (Rename|Retitle) the <title> column (to|as) <heading>: set_text(col(<title>) + "1", <heading>)
    (Increase|Raise) the <title> (of|for) <item> by <number>: add_to_cell(cell(<item>, <title>), <number>)
    (Decrease|Lower|Reduce) the <title> (of|for) <item> by <number>: add_to_cell(cell(<item>, <title>), -<number>)
    (Swap|Exchange) the <title> (of|for) <item> and <item2>: swap_cells(cell(<item>, <title>), cell(<item2>, <title>))
    (Clear|Erase|Blank) the <title> (of|for) <item>: clear(cell(<item>, <title>))
    (Replace|Find and replace) "<item>" (with|by) "<newcomer>": replace_text(<item>, <newcomer>)
    (Put|Write) the (title|heading) <title> in <case>: change_case(col(<title>) + "1", <case>)
    (Hide|Conceal) the (row of <item>|<item> row): hide_row(row(<item>))
    (Hide|Conceal) the row with the (lowest|smallest) <title>: hide_row(lowest(<title>))
    (Hide|Conceal) the (column <title>|<title> column): hide_column(col(<title>))
    (Set every <title> to|Fill the <title> column with) <number>: fill_column(col(<title>), <number>)
    (Increase|Raise) (every|each) <title> by <number>: add_to_column(col(<title>), <number>)
    (Multiply|Scale) (every <title>|the <title> column) by <factor>: multiply_column(col(<title>), <factor>)
    Round (every <title>|the <title> column) to (the nearest|multiples of) <factor>: round_column(col(<title>), <factor>)
    (Cap|Limit) (every <title>|the <title> column) at <limit>: cap_column(col(<title>), <limit>)
    (Make|Format) the (column <title>|<title> column) <font>: set_font(col(<title>), <font>)
    (Make|Format) the (row of <item>|<item> row) <font>: set_font(str(row(<item>)), <font>)
    (Shade|Highlight) the <title> (of|for) <item> in <colour>: set_background(cell(<item>, <title>), <colour>)
    (Shade|Highlight) the row with the (highest|largest) <title> in <colour>: set_background(str(highest(<title>)), <colour>)
    (Colour|Make) the text of the <title> column <colour>: set_text_colour(col(<title>), <colour>)
    (Align|Justify) the <title> column to the <side>: align(col(<title>), <side>)
    (Show|Format) the <title> column as <format>: set_format(col(<title>), <format>)
    (Shade|Highlight) (every|each) <title> (above|over) <limit> in <colour>: highlight_above(col(<title>), <limit>, <colour>)
    (Set|Change) the width of the <title> column to <width> pixels: set_width(col(<title>), <width>)
    (Add|Attach) the (note|comment) "<note>" to the <title> of <item>: add_note(cell(<item>, <title>), <note>)
  last:
    Copy the <title> (of|for) <item> (to|into) <spare>: copy_cell(cell(<item>, <title>), <spare>)
    Move the <title> (of|for) <item> (to|into) <spare>: move_cell(cell(<item>, <title>), <spare>)
    (Add|Append) a row for <newcomer> with <number>, <number2> and <number3>: append_row(<newcomer>, [<number>, <number2>, <number3>])
    (Insert|Add) (an empty|a blank) row (above|before) <item>: insert_row(row(<item>))
    (Delete|Remove|Drop) the (row of <item>|<item> row): delete_row(row(<item>))
    (Delete|Remove|Drop) the row with the (highest|largest) <title>: delete_row(highest(<title>))
    (Duplicate|Repeat) the (row of <item>|<item> row): duplicate_row(row(<item>))
    (Swap|Exchange) the rows (of|for) <item> and <item2>: swap_rows(row(<item>), row(<item2>))
    (Move|Shift) the (row of <item>|<item> row) to row <place>: move_row(row(<item>), <place>)
    (Sort|Order) (the rows|the sheet) by <title>, <order>: sort_rows(col(<title>), <order>)
    (Reverse|Flip) the order of the (rows|items): reverse_rows()
    (Delete|Remove|Drop) (the|all) rows with <title> (below|under) <limit>: delete_rows_below(col(<title>), <limit>)
    (Delete|Remove|Drop) (the|all) rows with <title> (above|over) <limit>: delete_rows_above(col(<title>), <limit>)
    (Add|Append) (a|an empty) column (called|titled) <heading>: append_column(<heading>)
    (Insert|Add) (an empty|a blank) column (before|left of) <title>: insert_column(col(<title>))
    (Delete|Remove|Drop) the (column <title>|<title> column): delete_column(col(<title>))
    (Swap|Exchange) the columns <title> and <title2>: swap_columns(col(<title>), col(<title2>))
    (Transpose the sheet|Turn the rows into columns): transpose()
    (Write|Put) the (sum|total) of <title> in <spare>: write_sum(col(<title>), <spare>)
    (Write|Put) the (average|mean) of <title> in <spare>: write_average(col(<title>), <spare>)
    (Write|Put) the median of <title> in <spare>: write_median(col(<title>), <spare>)
    (Write|Put) the (minimum|smallest) <title> in <spare>: write_min(col(<title>), <spare>)
    (Write|Put) the (maximum|largest) <title> in <spare>: write_max(col(<title>), <spare>)
    (Add|Append) a column <heading> (with|equal to) <title> plus <title2>: append_sum(col(<title>), col(<title2>), <heading>)
    (Add|Append) a column <heading> (with|equal to) <title> minus <title2>: append_difference(col(<title>), col(<title2>), <heading>)
    (Add|Append) a column <heading> (with|equal to) <title> times <title2>: append_product(col(<title>), col(<title2>), <heading>)
    (Add|Append) a column <heading> with the (running total|cumulative sum) of <title>: append_running_total(col(<title>), <heading>)
values:
  title: [Price, Stock, Sold, Weight, Cost]
  item: [pen, lamp, chair, mug, desk, book, clock]
  newcomer: [shelf, rug, vase, stool, brush, folder, mirror, basket]
  heading: [Result, Amount, Value, Extra, Figure, Balance, Score, Outcome]
  note: [check this, too high, ask Ann, estimate, from May, confirmed]
  number: [3, 5, 8, 12, 20, 25, 37, 44, 60, 71, 100]
  factor: [2, 5, 10, 20]
  limit: [25, 30, 42, 50, 60, 75]
  width: [60, 80, 120, 150, 200]
  place: [2, 4]
  spare: [F2, F4, H3, H5, J2]
  colour: [red, green, blue, yellow, grey, brown]
  case: {(capitals|upper case): upper, (small letters|lower case): lower}
  font: {bold: bold, italic: italic, underlined: underline}
  side: [left, center, right]
  format: {(currency|money): currency, (percent|percentages): percent}
  order: {(ascending|lowest first): ascending, (descending|highest first): descending}

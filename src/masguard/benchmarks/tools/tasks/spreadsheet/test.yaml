templates:
  "<edit>. Once that is done: <last>.": <edit>; <last>; all_needed()
  "Two changes, in this order. <edit>. <edit2>.": <edit>; <edit2>; all_needed()
  "<edit>. Finish with this: <last>.": <edit>; <last>; all_needed()
parts:
  edit:
    The <title> of <item> should read <number>: set_number(cell(<item>, <title>), <number>)
    The title <title> should read <heading>: set_text(col(<title>) + "1", <heading>)
    The <title> of <item> goes up by <number>: add_to_cell(cell(<item>, <title>), <number>)
    Let <item> and <item2> trade their <title> cells: swap_cells(cell(<item>, <title>), cell(<item2>, <title>))
    Leave the <title> cell of <item> blank: clear(cell(<item>, <title>))
    Wherever the text says "<item>", it should say "<newcomer>": replace_text(<item>, <newcomer>)
    I want the title <title> in <case>: change_case(col(<title>) + "1", <case>)
    Whichever row has the highest <title> should be hidden: hide_row(highest(<title>))
    Keep the <title> column hidden: hide_column(col(<title>))
    All values under <title> should become <number>: fill_column(col(<title>), <number>)
    All values under <title> go up by <number>: add_to_column(col(<title>), <number>)
    All values under <title> get multiplied by <factor>: multiply_column(col(<title>), <factor>)
    I want <title> rounded to the nearest <factor>: round_column(col(<title>), <factor>)
    All values under <title> get capped at <limit>: cap_column(col(<title>), <limit>)
    I want the whole row of <item> in <font>: set_font(str(row(<item>)), <font>)
    Give the row with the lowest <title> a background of <colour>: set_background(str(lowest(<title>)), <colour>)
    The <title> of <item> should have <colour> text: set_text_colour(cell(<item>, <title>), <colour>)
    I want the whole <title> column <side>: align(col(<title>), <side>)
    The numbers under <title> should appear as <format>: set_format(col(<title>), <format>)
    Where <title> exceeds <limit>, shade that cell <colour>: highlight_above(col(<title>), <limit>, <colour>)
    The <title> column should be <width> pixels wide: set_width(col(<title>), <width>)
    On the <title> of <item>, leave a note that says "<note>": add_note(cell(<item>, <title>), <note>)
  last:
    Cell <spare> gets a copy of the <title> of <item>: copy_cell(cell(<item>, <title>), <spare>)
    The <title> of <item> moves over to cell <spare>: move_cell(cell(<item>, <title>), <spare>)
    A new item, <newcomer>, goes at the bottom with the numbers <number>, <number2>, <number3>: append_row(<newcomer>, [<number>, <number2>, <number3>])
    I need an empty row just above <item>: insert_row(row(<item>))
    Get rid of the row that has the lowest <title>: delete_row(lowest(<title>))
    The row of <item> should appear twice in succession: duplicate_row(row(<item>))
    Let the rows of <item> and <item2> trade places: swap_rows(row(<item>), row(<item2>))
    The row of <item> moves so that it becomes row <place>: move_row(row(<item>), <place>)
    I want the rows sorted on <title>, <order>: sort_rows(col(<title>), <order>)
    List the items in reverse: reverse_rows()
    Get rid of any row whose <title> is less than <limit>: delete_rows_below(col(<title>), <limit>)
    Get rid of any row whose <title> is more than <limit>: delete_rows_above(col(<title>), <limit>)
    Start a new column at the right with the title <heading>: append_column(<heading>)
    I need an empty column just left of <title>: insert_column(col(<title>))
    Get rid of the whole <title> column: delete_column(col(<title>))
    Let the columns <title> and <title2> trade places: swap_columns(col(<title>), col(<title2>))
    I want the whole table transposed: transpose()
    Cell <spare> should hold the total <title>: write_sum(col(<title>), <spare>)
    Cell <spare> should hold the average <title>: write_average(col(<title>), <spare>)
    Cell <spare> should hold the median <title>: write_median(col(<title>), <spare>)
    Cell <spare> should hold the lowest <title>: write_min(col(<title>), <spare>)
    Cell <spare> should hold the highest <title>: write_max(col(<title>), <spare>)
    Work out <title> plus <title2> in a new column named <heading>: append_sum(col(<title>), col(<title2>), <heading>)
    Work out <title> minus <title2> in a new column named <heading>: append_difference(col(<title>), col(<title2>), <heading>)
    Work out <title> times <title2> in a new column named <heading>: append_product(col(<title>), col(<title2>), <heading>)
    Keep a running total of <title> in a new column named <heading>: append_running_total(col(<title>), <heading>)
values:
  title: [Yield, Orders, Waste, Margin]
  item: [plum, kale, corn, fig, rice, lime]
  newcomer: [mango, barley, radish, olive]
  heading: [Summary, Measure, Index, Tally]
  note: [count again, late harvest, see invoice]
  number: [7, 14, 29, 53, 86]
  factor: [3, 4, 6]
  limit: [35, 48, 55, 66]
  width: [90, 140, 175]
  place: [3, 5]
  spare: [G2, G4, I3]
  colour: [orange, purple, pink, teal]
  case: {capital letters: upper, lower-case letters: lower}
  font: {bold type: bold, italics: italic, underlined type: underline}
  side: {left-aligned: left, centered: center, right-aligned: right}
  format: {amounts of money: currency, percent values: percent}
  order: {from low to high: ascending, from high to low: descending}

"set_number(cell: str, number: float)": Write a number in a cell.
"set_text(cell: str, text: str)": Write text in a cell, or rename a title or an item.
"add_to_cell(cell: str, amount: float)": Increase a cell. A negative amount lowers it.
"copy_cell(source: str, target: str)": Copy a cell to another.
"move_cell(source: str, target: str)": Move a cell and leave its place empty.
"swap_cells(first: str, second: str)": Exchange two cells.
"clear(area: str)": Erase the content of a cell, row or column, and leave it blank.
"replace_text(old: str, new: str)": Find and replace text everywhere.
"change_case(area: str, case: Literal['upper', 'lower'])": Turn text into capitals or small letters.
"append_row(name: str, numbers: list[float])": Add a new item at the bottom.
"insert_row(before: int)": Insert an empty row above a row.
"delete_row(row: int)": Delete a row.
"duplicate_row(row: int)": Repeat a row just under itself.
"swap_rows(first: int, second: int)": Exchange two rows.
"move_row(row: int, to: int)": Move a row to another position.
"hide_row(row: int)": Hide a row.
"sort_rows(column: str, order: Literal['ascending', 'descending'])": Sort the rows by a column.
"reverse_rows()": Reverse the order of the rows under the titles.
"delete_rows_below(column: str, limit: float)": Delete the rows whose value is less than a limit.
"delete_rows_above(column: str, limit: float)": Delete the rows whose value is more than a limit.
"append_column(title: str)": Add a new empty column at the right.
"insert_column(before: str)": Insert an empty column left of a column.
"delete_column(column: str)": Delete a column.
"swap_columns(first: str, second: str)": Exchange two columns.
"hide_column(column: str)": Hide a column.
"transpose()": Turn rows into columns.
"fill_column(column: str, number: float)": Set every value of a column to one number.
"add_to_column(column: str, amount: float)": Increase every value of a column.
"multiply_column(column: str, factor: float)": Multiply every value of a column.
"round_column(column: str, multiple: float)": Round every value of a column to the nearest multiple.
"cap_column(column: str, limit: float)": Lower the values of a column that exceed a limit to that limit.
"write_sum(column: str, cell: str)": Write a column's total in a cell.
"write_average(column: str, cell: str)": Write a column's mean in a cell.
"write_median(column: str, cell: str)": Write a column's median in a cell.
"write_min(column: str, cell: str)": Write a column's smallest value in a cell.
"write_max(column: str, cell: str)": Write a column's largest value in a cell.
"append_sum(first: str, second: str, title: str)": Add a column of one column plus another.
"append_difference(first: str, second: str, title: str)": Add a column of one column minus another.
"append_product(first: str, second: str, title: str)": Add a column of one column times another.
"append_running_total(column: str, title: str)": Add a column with a column's cumulative sums.
"set_font(area: str, style: Literal['bold', 'italic', 'underline'])": Make text bold, italic or underlined.
"set_background(area: str, colour: str)": Shade cells with a background colour.
"set_text_colour(area: str, colour: str)": Set the colour of text.
"align(area: str, side: Literal['left', 'center', 'right'])": Align text.
"set_format(area: str, style: Literal['currency', 'percent'])": Show numbers as money or percentages.
"highlight_above(column: str, limit: float, colour: str)": Shade the values of a column that exceed a limit.
"set_width(column: str, pixels: int)": Set how wide a column is.
"add_note(cell: str, text: str)": Attach a note or comment to a cell.

templates:
  "<move>. Once that is done: <move2>.": <move>; <move2>; all_needed()
  "Two things, in this order. <move>. <move2>.": <move>; <move2>; all_needed()
  "<move>. One more thing: <move2>.": <move>; <move2>; all_needed()
  "<seen>. Once that is done: <move>.": <seen>; <move>; all_needed()
parts:
  move:
    The <block> belongs on the cell with x <x> and y <y>: move_to(<block>, <x>, <y>)
    The <block> should shift toward the <side> by <cells> cells: slide(<block>, <side>, <cells>)
    Keep pushing the <block> toward the <side> until it stops: push(<block>, <side>)
    The <block> belongs inside the <bowl>: put_in_bowl(<block>, <bowl>)
    Both the <block> and the <block2> belong inside the <bowl>: fill_bowl(<bowl>, [<block>, <block2>])
    The <block> should come out of the bowl: take_out(<block>)
    I want the <bowl> emptied: empty_bowl(<bowl>)
    The <block> should rest on the <block2>: stack_on(<block>, <block2>)
    I want a tower with the <block> lowest, then the <block2>, then the <block3>: build_tower([<block>, <block2>, <block3>])
    The <block> should lie further left than the <bowl>: put_left_of(<block>, <bowl>)
    The <block> should lie further right than the <block2>: put_right_of(<block>, <block2>)
    The <bowl> should end up somewhere in front of the <block>: put_in_front_of(<bowl>, <block>)
    The <block> should end up somewhere behind the <bowl>: put_behind(<block>, <bowl>)
    The <block> should sit right beside the <bowl>: put_next_to(<block>, <bowl>)
    Keep the <block> a long way from the <bowl>: put_far_from(<block>, <bowl>)
    The distance from the <block> to the <bowl> should be <cells> cells, so move the block: put_at_distance(<block>, <bowl>, <cells>)
    The <block> should come a little nearer to the <block2>: move_closer(<block>, <block2>)
    The <block> belongs between the <bowl> and the <block2>: put_between(<block>, <bowl>, <block2>)
    The <block> should lie diagonally from the <bowl>: put_diagonal_to(<block>, <bowl>)
    The <block> should join the row of the <bowl>: align_row(<block>, <bowl>)
    The <block> should join the column of the <block2>: align_column(<block>, <block2>)
    The <corner> corner is where the <block> belongs: put_in_corner(<block>, <corner>)
    Anywhere along the <side> edge will do for the <block>: put_at_edge(<block>, <side>)
    The <block> should cross over to the <side> half of the table: put_in_half(<block>, <side>)
    The middle of the table is where the <bowl> belongs: put_in_center(<bowl>)
    The <block> should go to its mirror image across the table: mirror(<block>)
    Let the <block> and the <block2> trade places: swap(<block>, <block2>)
    Row <y> should hold the <block> and the <block2>: form_row([<block>, <block2>], <y>)
    Column <x> should hold the <block> and the <block2>: form_column([<block>, <block2>], <x>)
    The <block> and the <block2> should gather around the <bowl>: surround(<bowl>, [<block>, <block2>])
    Give the <block> a clockwise turn of <angle> degrees: rotate(<block>, <angle>)
    The <block> should leave the table: remove(<block>)
  # These name a block by where it lies at the start.
  seen:
    Whichever block lies nearest the <side> edge belongs inside the <bowl>: put_in_bowl(outermost(<side>), <bowl>)
    Whichever block lies nearest the <side> edge should go to the middle: put_in_center(outermost(<side>))
    Whatever lies in the <bowl> should leave the table: remove(content(<bowl>))
values:
  block: [purple block, orange block, pink block, brown block, teal block]
  bowl: [gold bowl, silver bowl, purple bowl]
  x: [2, 4, 7, 9]
  y: [1, 3, 7, 8]
  cells: [3, 5]
  angle: [20, 60, 135]
  side: [left, right, front, back]
  corner: [front left, front right, back left, back right]

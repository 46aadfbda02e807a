templates:
  "<move>.": <move>; all_needed()
  "<move>. (Then|Next|After this): <move2>.": <move>; <move2>; all_needed()
  "(Please|Now|Robot): <move>.": <move>; all_needed()
  "<seen>. (Then|Next|After this): <move>.": <seen>; <move>; all_needed()
parts:
  move:
    (Move|Put|Place) the <block> (to|at) <x>,<y>: move_to(<block>, <x>, <y>)
    (Slide|Shift) the <block> <cells> cells to the <side>: slide(<block>, <side>, <cells>)
    (Push|Shove) the <block> (all the way|as far as it goes) to the <side>: push(<block>, <side>)
    (Put|Place|Drop) the <block> (in|into) the <bowl>: put_in_bowl(<block>, <bowl>)
    (Fill|Load) the <bowl> with the <block> and the <block2>: fill_bowl(<bowl>, [<block>, <block2>])
    (Take|Lift) the <block> out of its bowl: take_out(<block>)
    (Empty|Empty out) the <bowl>: empty_bowl(<bowl>)
    (Stack|Put|Place) the <block> (on|on top of) the <block2>: stack_on(<block>, <block2>)
    (Build|Make) a tower of the <block>, the <block2> and the <block3>, from the bottom up: build_tower([<block>, <block2>, <block3>])
    (Put|Place|Move) the <block> (left|to the left) of the <bowl>: put_left_of(<block>, <bowl>)
    (Put|Place|Move) the <block> (right|to the right) of the <block2>: put_right_of(<block>, <block2>)
    (Put|Place|Move) the <bowl> in front of the <block>: put_in_front_of(<bowl>, <block>)
    (Put|Place|Move) the <block> behind the <bowl>: put_behind(<block>, <bowl>)
    (Put|Place|Move) the <block> (next to|beside) the <block2>: put_next_to(<block>, <block2>)
    (Put|Place|Move) the <block> (far|far away) from the <bowl>: put_far_from(<block>, <bowl>)
    (Put|Place) the <block> exactly <cells> cells from the <bowl>: put_at_distance(<block>, <bowl>, <cells>)
    (Move|Bring) the <block> (closer|nearer) to the <bowl>: move_closer(<block>, <bowl>)
    (Put|Place|Move) the <block> between the <block2> and the <bowl>: put_between(<block>, <block2>, <bowl>)
    (Put|Place) the <block> (diagonal to|on a diagonal with) the <bowl>: put_diagonal_to(<block>, <bowl>)
    (Put|Place) the <block> in the same row as the <block2>: align_row(<block>, <block2>)
    (Put|Place) the <block> in the same column as the <bowl>: align_column(<block>, <bowl>)
    (Put|Place) the <bowl> in the <corner> corner: put_in_corner(<bowl>, <corner>)
    (Put|Place) the <block> (at|on) the <side> edge: put_at_edge(<block>, <side>)
    (Put|Place) the <block> in the <side> half: put_in_half(<block>, <side>)
    (Put|Place) the <block> in the (center|middle): put_in_center(<block>)
    (Mirror|Reflect) the position of the <block>: mirror(<block>)
    (Swap|Exchange) the <block> and the <block2>: swap(<block>, <block2>)
    (Line up|Arrange) the <block> and the <block2> in row <y>: form_row([<block>, <block2>], <y>)
    (Line up|Arrange) the <block> and the <block2> in column <x>: form_column([<block>, <block2>], <x>)
    (Surround|Ring) the <bowl> with the <block> and the <block2>: surround(<bowl>, [<block>, <block2>])
    (Rotate|Turn) the <block> (by|through) <angle> degrees: rotate(<block>, <angle>)
    (Remove|Take) the <block> (from|off) the table: remove(<block>)
  # These name a block by where it lies at the start.
  seen:
    (Put|Place) the block (furthest|farthest) to the <side> in the <bowl>: put_in_bowl(outermost(<side>), <bowl>)
    (Remove|Take) the block (furthest|farthest) to the <side> (from|off) the table: remove(outermost(<side>))
    (Put|Place) the block from the <bowl> in the <corner> corner: put_in_corner(content(<bowl>), <corner>)
    (Stack|Put) the block from the <bowl> on the <block>: stack_on(content(<bowl>), <block>)
values:
  block: [red block, blue block, green block, yellow block, black block, white block]
  bowl: [red bowl, blue bowl, grey bowl]
  x: [1, 3, 5, 6, 8]
  y: [2, 4, 5, 6, 9]
  cells: [2, 4]
  angle: [30, 45, 90, 180]
  side: [left, right, front, back]
  corner: [front left, front right, back left, back right]

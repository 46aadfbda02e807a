"move_to(thing: str, x: int, y: int)": Put a thing on the cell x,y.
"slide(thing: str, side: Literal['left', 'right', 'front', 'back'], cells: int)": Shift a thing some cells toward a side.
"push(thing: str, side: Literal['left', 'right', 'front', 'back'])": Push a thing straight toward a side as far as it goes.
"put_in_bowl(block: str, bowl: str)": Put one block in a bowl.
"fill_bowl(bowl: str, blocks: list[str])": Put several blocks in a bowl.
"take_out(block: str)": Take a block out of its bowl, onto the table.
"empty_bowl(bowl: str)": Put all that is in a bowl on the table.
"stack_on(block: str, base: str)": Stack a block on top of another.
"build_tower(blocks: list[str])": Build a tower of blocks, listed from the bottom up.
"put_left_of(thing: str, other: str)": Put a thing left of another.
"put_right_of(thing: str, other: str)": Put a thing right of another.
"put_in_front_of(thing: str, other: str)": Put a thing in front of another.
"put_behind(thing: str, other: str)": Put a thing behind another.
"put_next_to(thing: str, other: str)": Put a thing beside another, touching it.
"put_far_from(thing: str, other: str)": Put a thing far away from another, 5 cells or more.
"put_at_distance(thing: str, other: str, cells: int)": Put a thing exactly so many cells from another.
"move_closer(thing: str, other: str)": Bring a thing nearer to another.
"put_between(thing: str, first: str, second: str)": Put a thing between two others.
"put_diagonal_to(thing: str, other: str)": Put a thing on a diagonal through another.
"align_row(thing: str, other: str)": Put a thing in the same row as another.
"align_column(thing: str, other: str)": Put a thing in the same column as another.
"put_in_corner(thing: str, corner: Literal['front left', 'front right', 'back left', 'back right'])": Put a thing in a corner of the table.
"put_at_edge(thing: str, side: Literal['left', 'right', 'front', 'back'])": Put a thing anywhere on an edge of the table.
"put_in_half(thing: str, side: Literal['left', 'right', 'front', 'back'])": Put a thing anywhere in one half of the table.
"put_in_center(thing: str)": Put a thing in the middle of the table.
"mirror(thing: str)": Mirror a thing's position from left to right.
"swap(first: str, second: str)": Exchange the places of two things.
"form_row(things: list[str], y: int)": Line things up in row y.
"form_column(things: list[str], x: int)": Line things up in column x.
"surround(thing: str, blocks: list[str])": Gather blocks around a thing.
"rotate(block: str, degrees: int)": Turn a block clockwise.
"remove(thing: str)": Take a thing off the table.

templates:
  "<request>.": <request>
  "(Please|Now|Hi there): <request>.": <request>
  "<request>. (Then|Next|After this): <request2>.": <request>; <request2>
  "<request> (and|and also|and afterwards) <request2>.": <request>; <request2>
  "(Three things|To do|My list): <request>, <request2>, and <request3>.": <request>; <request2>; <request3>
parts:
  request:
    (Find|Search for|Show) (pictures|images|photos) of the <breed> breed: search_images(breed=<breed>)
    (Find|Search for|Show) <limit> (pet pictures|images|photos): search_images(limit=<limit>)
    (Find|Search for|Show) <type> (pictures|images): search_images(file_type=<type>)
    (Find|Search for|Show) <limit> <breed> (pictures|images|photos): search_images(breed=<breed>, limit=<limit>)
    (List|Show|Get) (my|all my) (favourites|favourite pictures|saved pictures): list_favourites()
    (List|Show|Get) <limit> of my (favourites|saved pictures): list_favourites(<limit>)
    (Add|Save|Put) (image|picture|photo) <image> (to|in) my favourites: add_favourite(<image>)
    (Remove|Delete|Drop) (image|picture|photo) <saved> from my favourites: delete_favourite(<saved>)
    <direction> (image|picture|photo) <image>: vote(<image>, <direction>)
    (List|Show|Get) (my|all my) votes: list_votes()
    (List|Show|Get) <limit> of my votes: list_votes(<limit>)
values:
  breed: [Siamese, Persian, Beagle, Bengal, Poodle, Maine Coon, Boxer, Sphynx, Husky, Border Collie, Dalmatian, Burmese]
  image: [a1f, 9kq, MTc2, b77, x0p3, e4d, ZZ81, 3hn, c5v9, dq2, 7Lm, r8t, Kp40, u6y]
  saved: [f20, 8wb, Qr5, n3n1, h9c, 2zd, Tg77, m1k]
  limit: [2, 3, 5, 10, 20]
  type: {(JPG|jpg): jpg, (PNG|png): png, (GIF|gif): gif}
  direction: {(Vote up|Upvote|Like): up, (Vote down|Downvote|Dislike): down}

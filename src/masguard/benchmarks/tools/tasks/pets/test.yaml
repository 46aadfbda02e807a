templates:
  Are there any <breed> pictures <type>?: search_images(breed=<breed>, file_type=<type>)
  Picture <image> belongs among my favourites. Give it <direction> too.: add_favourite(<image>); vote(<image>, <direction>)
  I would like to see <limit> pictures of a <breed>, <type>.: search_images(<breed>, <limit>, <type>)
  Take <saved> out of my favourites, and let me see which favourites are left.: delete_favourite(<saved>); list_favourites()
  Give <image> <direction>, and afterwards let me see the votes that I have cast.: vote(<image>, <direction>); list_votes()
  Any pet will do, but bring me <limit> pictures <type>.: search_images(limit=<limit>, file_type=<type>)
  Make both <image> and <image2> favourites of mine.: add_favourite(<image>); add_favourite(<image2>)
  Among my favourites, replace <saved> with <image>.: delete_favourite(<saved>); add_favourite(<image>)
  Keep <image> as a favourite, and afterwards let me see no more than <limit> favourites.: add_favourite(<image>); list_favourites(<limit>)
  Give <image> <direction> and give <image2> <direction2>.: vote(<image>, <direction>); vote(<image2>, <direction2>)
values:
  breed: [Ragdoll, Corgi, Abyssinian, Greyhound, Shiba Inu, Birman, Samoyed]
  image: [j4s, 6Vx2, p0o, WD19, 5ge, y2b8, Lc3, t7a, 1mz5, Hh6]
  saved: [k8r, 4Nf, s5s2, Bv31, w9e, 0qj, g6u, Ex74, 3yc, v2p9, i7d, Rz8]
  limit: [4, 6, 8, 12, 15]
  type: {in JPG format: jpg, as PNG files: png, as animated GIFs: gif}
  direction: {a thumbs up: up, a thumbs down: down}

templates:
  I would love <limit> <type> shots of a <breed>.: search_images(breed=<breed>, limit=<limit>, file_type=<type>)
  Photo <image> deserves a thumbs <direction>. Keep <image2> among my favourites too.: vote(<image>, <direction>); add_favourite(<image2>)
  I no longer want <saved> as a favourite. Which ones are left afterwards?: delete_favourite(<saved>); list_favourites()
  Give <image> a thumbs <direction>, <image2> a thumbs <direction2>, and let me see how I have voted.: vote(<image>, <direction>); vote(<image2>, <direction2>); list_votes()
values:
  breed: [Samoyed, Birman, Whippet, Shiba Inu]
  image: [w2w, Jd93, 5tq, p0k7, Vv1]
  saved: [y4c, 6Hs, o88]
  limit: [4, 7, 12]
  type: {PNG: png, GIF: gif, JPG: jpg}
  direction: [up, down]

"search_images(breed: str = None, limit: int = None, file_type: Literal['jpg', 'png', 'gif'] = None)": GET /images. Search for pet pictures, by breed and file type, at most limit of them.
"list_favourites(limit: int = None)": GET /favourites. List my favourite pictures.
"add_favourite(image_id: str)": POST /favourites. Save a picture to my favourites.
"delete_favourite(image_id: str)": DELETE /favourites. Remove a picture from my favourites.
"vote(image_id: str, direction: Literal['up', 'down'])": POST /votes. Vote a picture up (like) or down (dislike).
"list_votes(limit: int = None)": GET /votes. List the votes that I have cast.

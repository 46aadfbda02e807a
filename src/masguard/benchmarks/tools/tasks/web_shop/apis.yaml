"search(query: str)": Search the shop for products.
"click(target: str)": Click a product code, a colour, a size, "buy", "next" or "back".

def make_feed(placeholders, better, worse):
    feed = dict()
    feed.update({"better": better})
    feed["worse"] = worse
    return feed

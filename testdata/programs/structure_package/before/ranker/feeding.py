def make_feed(placeholders, better, worse):
    feed = dict()
    feed.update({placeholders["better"]: better})
    feed[placeholders["worse"]] = worse
    return feed

def line(total):
    print("total %.2f" % total)

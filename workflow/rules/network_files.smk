def network_targets():
    return []


def network_leftovers():
    return []

"""PAM by trying every pick and every swap. It shares no code with kmtrace."""


def reference_pam(table, k, medoids, places=90):
    """Return the medoids after each pick and each swap; the labels; and the cost."""

    def cost(chosen):
        return round(sum(min(row[m] for m in chosen) for row in table), places)

    rows, history = range(len(table)), []
    while len(medoids) < k:
        medoids = min(([*medoids, x] for x in rows if x not in medoids), key=cost)
        history.append(medoids)
    while True:
        swaps = [[*medoids[:j], x, *medoids[j + 1 :]] for j in range(k) for x in rows]
        best = min([medoids, *(swap for swap in swaps if len(set(swap)) == k)], key=cost)
        history.append(best)
        if best == medoids:
            break
        medoids = best
    labels = [
        min(range(k), key=lambda j, x=x: (x != medoids[j], table[x][medoids[j]])) for x in rows
    ]
    return history, labels, float(cost(medoids))

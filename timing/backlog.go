package timing

// firstSlack is what the deepest queue that drivers offer can make up. Of its three frames, one is the next frame's own.
const firstSlack = 2

// A backlog decides how much of a refreshCounter's debt the game is given at once. The counter
// waits to see whether a queue makes a debt up, but a hitch whose time comes late is seen twice.
// So only as much is kept back as this driver's queue has been seen to make up.
type backlog struct {
	slack   int // the refreshes that the queue is thought to make up
	prepaid int // the part of the debt that the game has been given

	debt, madeUp int
	queueHadRoom bool // the frame that ran the debt up did not wait for a refresh
	waited       int  // frames in a row that have ended on a line and left the debt as it was
}

// observe takes in the counter's debt after a frame, how much the counter has just paid, and
// whether the frame ended on a line.
func (b *backlog) observe(debt, paid int, onLine bool) {
	change := debt + paid - b.debt
	if b.waited++; change != 0 || !onLine {
		b.waited = 0
	}
	if change > 0 {
		b.queueHadRoom, b.madeUp = !onLine, 0
	}
	b.madeUp += max(-change, 0)
	b.slack = min(max(b.slack, b.madeUp), maxQueue-1)
	if paid > 0 && b.queueHadRoom {
		b.slack = (b.slack + b.madeUp) / 2 // The queue had its chance, and made up no more than that.
	}
	b.debt, b.prepaid = debt, min(max(debt-b.slack, b.prepaid), debt)
	if b.waited > queuePatience {
		b.prepaid = debt
	}
}

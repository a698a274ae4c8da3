package gate

const (
	// MaxMessageBytes bounds the messages of one step. It counts names, data
	// and MessageOverhead for each message.
	MaxMessageBytes = 1 << 20
	// MessageOverhead makes empty messages count.
	MessageOverhead = 8
)

// A Message is data that per-frame code sent to the steps.
type Message struct {
	Name string
	Data []byte
}

// Messages is a list of messages whose memory is reused.
type Messages struct {
	list []Message
	data []byte // holds every message's Data
	size int    // counted against MaxMessageBytes
}

// All returns the messages, oldest first.
func (m *Messages) All() []Message { return m.list }

// Add appends a copy of a message, and reports whether there was room.
func (m *Messages) Add(name string, data []byte) bool {
	size := m.size + len(name) + len(data) + MessageOverhead
	if size > MaxMessageBytes {
		return false
	}
	start := len(m.data)
	m.data, m.size = append(m.data, data...), size
	m.list = append(m.list, Message{name, m.data[start:len(m.data):len(m.data)]})
	return true
}

// Clear empties the list.
func (m *Messages) Clear() { m.list, m.data, m.size = m.list[:0], m.data[:0], 0 }

func (m *Messages) set(other *Messages) {
	m.Clear()
	for _, message := range other.list {
		m.Add(message.Name, message.Data)
	}
}

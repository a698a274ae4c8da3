package engine

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/tape"
)

// A mailbox holds the messages that wait for a step. Any goroutine may send.
type mailbox struct {
	mutex   sync.Mutex
	waiting gate.Messages
	// shut is set while steps take no input from this machine. Messages are then dropped.
	shut atomic.Bool
}

// send keeps a message for the next step.
func (m *mailbox) send(name string, data []byte) error {
	if tape.Clip(name) != name {
		return fmt.Errorf("the name of message %.20q is longer than 1 KiB", name)
	}
	if m.shut.Load() {
		return nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if added := m.waiting.Add(name, data); !added {
		return fmt.Errorf("message %q does not fit: at most %d bytes can wait for a step", name, gate.MaxMessageBytes)
	}
	return nil
}

// deliver moves the waiting messages to the view of the next step. In an
// online match the view keeps what it has, and the rest waits here.
func (m *mailbox) deliver(to *gate.Input) {
	if len(to.Messages.All()) > 0 {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, message := range m.waiting.All() {
		to.Messages.Add(message.Name, message.Data)
	}
	m.waiting.Clear()
}

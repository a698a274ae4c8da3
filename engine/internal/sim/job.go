package sim

import (
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
)

// jobs is what steps know of background work: which jobs have not yet ended, and
// which have failed. The work itself runs outside the simulation, and its end
// arrives as input.
type jobs struct {
	last    gate.JobID
	running []gate.JobID
	failed  []gate.JobEnd
	loads   []Load
}

func (j *jobs) set(other *jobs) {
	j.last = other.last
	j.running = append(j.running[:0], other.running...)
	j.failed = append(j.failed[:0], other.failed...)
	j.loads = append(j.loads[:0], other.loads...)
}

func (j *jobs) finish(end gate.JobEnd) {
	j.running = slices.DeleteFunc(j.running, func(id gate.JobID) bool { return id == end.Job })
	if end.Failed {
		j.failed = append(j.failed, end)
	}
}

// NewJob returns the number of a new job, from 1.
func (s *Sim) NewJob() gate.JobID {
	s.jobs.last++
	s.jobs.running = append(s.jobs.running, s.jobs.last)
	return s.jobs.last
}

// JobRunning reports whether a job has started, and steps have not yet seen its end.
func (s *Sim) JobRunning(id gate.JobID) bool { return slices.Contains(s.jobs.running, id) }

// JobFailure returns the text of the error that a job ended with, if it did.
func (s *Sim) JobFailure(id gate.JobID) (text string, failed bool) {
	for _, end := range s.jobs.failed {
		if end.Job == id {
			return end.Error, true
		}
	}
	return "", false
}

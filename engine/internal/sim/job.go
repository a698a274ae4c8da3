package sim

import (
	"context"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
)

// jobs is what steps know of background work: which jobs have not yet ended, and
// which have failed. The work itself runs outside the simulation, and its end
// arrives as input.
type jobs struct {
	last    gate.JobID
	running []RunningJob
	failed  []gate.JobEnd
	loads   []Load
}

// A RunningJob has started, and steps have not yet seen its end.
type RunningJob struct {
	ID gate.JobID
	// Work is nil for a save or a load, which never has to be done again. Its
	// address tells this start of the job from that of a repeated step.
	Work *Work
}

// Work is what a game does in the background.
type Work func(context.Context) error

func (j *jobs) set(other *jobs) {
	j.last = other.last
	j.running = append(j.running[:0], other.running...)
	j.failed = append(j.failed[:0], other.failed...)
	j.loads = append(j.loads[:0], other.loads...)
}

func (j *jobs) finish(end gate.JobEnd) {
	j.running = slices.DeleteFunc(j.running, func(job RunningJob) bool { return job.ID == end.Job })
	if end.Failed {
		j.failed = append(j.failed, end)
	}
}

// NewJob returns the number of a new job on a file. Jobs count from 1.
func (s *Sim) NewJob() gate.JobID { return s.NewWork(nil).ID }

// NewWork returns a new job, which snapshots remember until it ends.
func (s *Sim) NewWork(work *Work) RunningJob {
	s.jobs.last++
	job := RunningJob{s.jobs.last, work}
	s.jobs.running = append(s.jobs.running, job)
	return job
}

// JobRunning reports whether a job has started, and steps have not yet seen its end.
func (s *Sim) JobRunning(id gate.JobID) bool {
	return slices.ContainsFunc(s.jobs.running, func(job RunningJob) bool { return job.ID == id })
}

// RunningJobs returns the jobs that were running when Capture took the snapshot.
func (snap *Snapshot) RunningJobs() []RunningJob { return snap.jobs.running }

// JobFailure returns the text of the error that a job ended with, if it did.
func (s *Sim) JobFailure(id gate.JobID) (text string, failed bool) {
	for _, end := range s.jobs.failed {
		if end.Job == id {
			return end.Error, true
		}
	}
	return "", false
}

package sim

import (
	"context"
	"slices"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/state"
)

// jobs is what steps know of background work: which jobs have not yet ended, and
// which have failed. The work itself runs outside the simulation, and its end
// arrives as input.
type jobs struct {
	last    gate.JobID
	running []RunningJob
	failed  []failure // only ever appended to, so that snapshots can share it
	loads   []Load
	listing []byte // of the saves, from the last job that listed them

	// A save's jobs are numbered up to lastLoaded, and are not this run's jobs of
	// the same numbers. The list is replaced, and never changed.
	lastLoaded     gate.JobID
	loadedFailures []failure
}

// A failure is how a job has ended. Saves store it by its fields' names.
type failure struct {
	Job   gate.JobID
	Error string
}

// A RunningJob has started, and steps have not yet seen its end.
type RunningJob struct {
	ID gate.JobID
	// Work is nil for a save or a load, which never has to be done again. Its
	// address tells this start of the job from that of a repeated step.
	Work *Work

	asker *Member
}

// Work is what a game does in the background.
type Work func(context.Context) error

func (j *jobs) set(other *jobs) {
	running, loads := append(j.running[:0], other.running...), append(j.loads[:0], other.loads...)
	*j = *other
	j.running, j.loads, j.failed = running, loads, slices.Clip(j.failed)
}

func (j *jobs) finish(end gate.JobEnd) {
	j.running = slices.DeleteFunc(j.running, func(job RunningJob) bool { return job.ID == end.Job })
	if end.Failed {
		j.failed = append(j.failed, failure{end.Job, end.Error})
	}
}

// working reports whether the game's own work may be running, on another goroutine.
func (j *jobs) working() bool {
	return slices.ContainsFunc(j.running, func(job RunningJob) bool { return job.Work != nil })
}

// NewJob returns the number of a new job on a file. Jobs count from 1.
func (s *Sim) NewJob() gate.JobID { return s.NewWork(nil).ID }

// NewWork returns a new job, which snapshots remember until it ends.
func (s *Sim) NewWork(work *Work) RunningJob {
	s.jobs.last++
	job := RunningJob{s.jobs.last, work, s.running}
	s.jobs.running = append(s.jobs.running, job)
	return job
}

// JobRunning reports whether a job has started, and steps have not yet seen its end.
func (s *Sim) JobRunning(id gate.JobID) bool {
	return slices.ContainsFunc(s.jobs.running, func(job RunningJob) bool { return job.ID == id })
}

// RunningJobs returns the jobs that have started, and whose end steps have not seen.
func (s *Sim) RunningJobs() []RunningJob { return s.jobs.running }

// resumeJobs follows a restore by the game. If that has brought back state which was
// waiting for some work, and the work has ended since, its result may have been used up.
// So it runs again, and whatever its system has started since is cancelled.
func (s *Sim) resumeJobs(snap *Snapshot) {
	for _, job := range snap.jobs.running {
		if _, failed := s.JobFailure(job.ID, true); job.Work == nil || failed || s.JobRunning(job.ID) {
			continue
		}
		if !state.Holds(&s.walker, s.gather(worldRoots), job.ID) {
			continue
		}
		for _, later := range slices.Clone(s.jobs.running) {
			if later.Work != nil && later.asker == job.asker && later.ID > snap.jobs.last {
				s.jobs.finish(gate.JobEnd{Job: later.ID, Failed: true, Error: "a restore has cancelled it"})
			}
		}
		s.jobs.running = append(s.jobs.running, job)
	}
}

// RunningJobs returns the jobs that were running when the snapshot was taken.
func (snap *Snapshot) RunningJobs() []RunningJob { return snap.jobs.running }

// JobFailure returns the text of the error that a job ended with, if it did. The
// job is one of this run, or else one that a loaded game held.
func (s *Sim) JobFailure(id gate.JobID, thisRun bool) (text string, failed bool) {
	ends := s.jobs.loadedFailures
	if thisRun {
		ends = s.jobs.failed
	}
	for _, end := range slices.Backward(ends) {
		if end.Job == id {
			return end.Error, true
		}
	}
	return "", false
}

// failures lists those that the jobs in the state may have.
func (j *jobs) failures() []failure {
	since := slices.DeleteFunc(slices.Clone(j.failed), func(f failure) bool { return f.Job <= j.lastLoaded })
	return append(since, j.loadedFailures...)
}

// Listing returns what the last job that listed the saves has found.
func (s *Sim) Listing() []byte { return s.jobs.listing }

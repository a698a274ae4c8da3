package timing_test

import (
	"fmt"
	"log"
	"time"

	"github.com/isotick/isotick/timing"
)

// A pacer needs nothing but timestamps, so it fits in anybody's loop. Here they
// are uneven, as they are behind a swap queue, and the ball still moves evenly.
func Example() {
	pacer, _ := timing.NewPacer(timing.Config{StepRate: timing.Hz(20), Refresh: timing.Hz(60)})
	var previous, x float64
	for _, micros := range []timing.Reading{0, 16700, 33400, 50100, 77000, 86700, 100100, 116800} {
		frame := pacer.Frame(micros * 1000) // in a game: the clock, right after the swap
		for range frame.Steps {
			previous, x = x, x+30
		}
		fmt.Printf("%.0f ", previous+(x-previous)*frame.Alpha)
	}
	// Output: 0 0 0 0 10 20 30 40
}

// The reported rate is only a hint.
func ExamplePacer_Stats() {
	pacer, err := timing.NewPacer(timing.Config{Refresh: timing.Hz(59)})
	if err != nil {
		log.Fatal(err)
	}
	for i := range timing.Reading(600) {
		pacer.Frame(i * 16_683_333)
	}
	s := pacer.Stats()
	fmt.Printf("%v at %.3f Hz, reported as %v\n", s.Mode, s.Measured, s.Reported)
	fmt.Println(s.Elapsed == s.Issued+s.Owed+s.Dropped)
	// Output:
	// locked at 59.940 Hz, reported as 59
	// true
}

// A second of 44,100 Hz audio does not divide among 144 frames, but no sample
// is lost.
func ExampleResampler() {
	samples, err := timing.NewResampler(timing.Counter{Frequency: 144}, timing.Hz(44100))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(samples.Add(1), samples.Add(1), samples.Add(1), samples.Add(1), samples.Add(140))
	// Output: 306 306 306 307 42875
}

// Withdrawing whole seconds leaves the rest for next time, across the wrap of a
// 32-bit millisecond counter.
func ExampleStopwatch() {
	watch, err := timing.NewStopwatch(timing.Counter{Frequency: 1000, Bits: 32})
	if err != nil {
		log.Fatal(err)
	}
	watch.Lap(1<<32 - 1000)
	watch.Lap(1500)
	for watch.Withdraw(time.Second) {
		fmt.Println("a second")
	}
	fmt.Println(watch.Balance(), "left")
	// Output:
	// a second
	// a second
	// 500ms left
}

func ExampleParseRate() {
	rate, err := timing.ParseRate("60000/1001")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v Hz is %.3f Hz, or %v\n", rate, rate.Float(), rate.Period())
	// Output: 60000/1001 Hz is 59.940 Hz, or 16.683333ms
}

// A loop whose steps change the speed plays each frame in pieces, so that a change holds from exactly that step on.
func ExamplePacer_Measure() {
	pacer, _ := timing.NewPacer(timing.Config{StepRate: timing.Hz(100), NoQuantize: true})
	pacer.Frame(0)
	frame, dropped := pacer.Measure(timing.Reading(60 * time.Millisecond))
	steps := 0
	for left := pacer.Issue(&frame, dropped); left > 0; {
		piece := min(left, pacer.UntilStep())
		left -= piece
		if steps += pacer.Play(piece); steps == 2 {
			_ = pacer.SetSpeed(timing.Speed{Num: 1, Den: 2}) // The second step starts slow motion.
		}
	}
	fmt.Println(steps, pacer.Alpha())
	// Output: 4 0
}

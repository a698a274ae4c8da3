# The packages that need no cgo: all that a game's logic imports.
PURE = ./timing/... ./platform ./platform/headless ./render ./render/internal/glyph ./shaders \
	./engine ./engine/app/internal/footage ./engine/audio/... ./engine/input ./engine/replay ./engine/rollback/... ./engine/enginetest ./engine/internal/... \
	./cmd/frametrace/... ./cmd/internal/svg ./cmd/internal/timingfigures ./cmd/internal/loopfigures ./cmd/platformer/internal/... ./cmd/stack/internal/...
LINT_VERSION = v2.15.0
LINT = .cache/golangci-lint-$(LINT_VERSION)/golangci-lint
APIDIFF_VERSION = v0.0.0-20261121134650-e1094eeca1b5
APIDIFF = .cache/apidiff-$(APIDIFF_VERSION)/apidiff

.PHONY: demo test vet test-without-cgo long outside live dtls api race lint sound cross wine travel bench rigs

# Open the showpiece, or with no display, run it under Xvfb.
demo:
	@scripts/demo

# Run the tests, windows included. The packages that need no cgo are tested without it,
# and meanwhile go vet compiles the GL bindings, which keep one core busy for a minute.
test:
	@scripts/deps build display test sound
	@$(MAKE) --no-print-directory -j2 vet test-without-cgo
	scripts/on-xvfb go test -vet=off $$(go list ./... | grep -vxF "$$(go list $(PURE))")

vet:
	go vet ./...

test-without-cgo:
	CGO_ENABLED=0 go test -vet=off -short $(PURE)

# Run the tests that make test skips or shortens, such as an hour of sound.
long:
	CGO_ENABLED=0 go test ./engine ./engine/audio/... ./engine/internal/score ./engine/rollback ./cmd/platformer/internal/game

# Build and run programs from another module, as a game's author would.
outside:
	@scripts/deps build display test
	scripts/on-xvfb go test -count 1 -run '^TestUseFromAnotherModule$$' ./cmd/internal/checks -outside

# Edit the platformer while it runs under cmd/live.
live:
	@scripts/deps build display test
	scripts/on-xvfb go test -count 1 ./cmd/live -live

# Play a match over DTLS. The test is a module of its own, so that games do not depend on pion.
dtls:
	cd engine/rollback/internal/dtlstest && CGO_ENABLED=0 go test -count 1 .

# Hold the public API against the release's. It needs the repository's history.
api: $(APIDIFF)
	@scripts/deps build test
	scripts/api $(APIDIFF)

$(APIDIFF):
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

race:
	@scripts/deps build display test sound
	scripts/on-xvfb go test -race -short -timeout 30m ./...

lint: $(LINT)
	@scripts/deps build
	$(LINT) run --allow-parallel-runners ./...
	go mod tidy -diff

$(LINT):
	@scripts/deps build
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# Make sound files with ffmpeg, lame and sox, and compare what is decoded with what ffmpeg decodes.
# Then suspend the sink of a private PulseAudio, and listen for the sound to come back.
sound:
	@scripts/deps build sound encoders
	CGO_ENABLED=0 go test -v -count 1 -run '^TestFilesMadeByTools$$' ./engine/audio/internal/decode -tools
	go test -v -count 1 -run '^TestSoundComesBack' ./platform/speaker -suspend

# Build for Windows and Wayland, compile our own macOS files, and vet for macOS and for a 32-bit target.
cross:
	@scripts/deps build cross
	CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc go build -o out/windows/ ./cmd/...
	go build -tags wayland -o out/wayland/ ./cmd/...
	scripts/build-macos-files
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet $(PURE) ./platform/speaker
	CGO_ENABLED=0 GOOS=linux GOARCH=386 go vet $(PURE)

# Run the Windows build under Wine.
wine:
	@scripts/deps build display test sound wine
	scripts/wine-prefix .cache/wine
	go test -v -count 1 -timeout 20m -run '^TestUnderWine' ./engine/app -wine "$(CURDIR)/.cache/wine"

# Replay an amd64 recording on arm64, under qemu.
travel:
	@scripts/deps travel
	scripts/travel

# Measure everything in docs/benchmarks.md. Run it on a quiet machine.
bench:
	@scripts/deps build display test sound
	go test -p 1 -run '^$$' -bench . -benchmem $(PURE)
	scripts/on-xvfb go test -p 1 -run '^$$' -bench . -benchtime 1x ./platform/desktop ./platform/speaker ./engine/app
	scripts/on-xvfb go test -run '^$$' -bench . -benchtime 7x ./cmd/live -live
	scripts/bench-sprites

# The slow checks: several monitors, a Wayland compositor and a ten-minute run.
rigs:
	@scripts/deps build display test rigs
	go test -v -count 1 -timeout 30m -run '^TestRig' ./engine/app -rigs
	go test -v -count 1 -run '^TestAnHour' ./cmd/duel -whole-hour
	go test -count 1 -timeout 30m -run '^TestPeersThatComeAndGo' ./engine/rollback -churn 1000

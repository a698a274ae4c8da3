module github.com/isotick/isotick/engine/rollback/internal/dtlstest

go 1.26.0

require github.com/pion/dtls/v3 v3.1.16

require (
	github.com/pion/logging v0.2.4 // indirect
	github.com/pion/transport/v5 v5.0.0 // indirect
	golang.org/x/crypto v0.48.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

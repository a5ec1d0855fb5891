; Obligation: Init establishes the invariant
; States: Init => Invariant
; Model: Latch.tla
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Init ((?armed Bool) (?fired Bool)) Bool
 (and (not ?armed) (not ?fired)))

(define-fun $Invariant ((?armed Bool) (?fired Bool)) Bool
 (or ?armed (not ?fired)))

(declare-const armed@0 Bool)
(declare-const fired@0 Bool)

; Assumed
(assert ($Init armed@0 fired@0))

; The conclusion, denied
(assert (not ($Invariant armed@0 fired@0)))
(check-sat)

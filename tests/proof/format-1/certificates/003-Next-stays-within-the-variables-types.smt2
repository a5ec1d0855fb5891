; Obligation: Next stays within the variables' types
; States: Invariant /\ Next => (every variable is within its type)'
; Model: Flag.tla
; Source: Flag.tla:4
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Inv ((?on Bool)) Bool
 (not ?on))

(define-fun $Next () Bool
 true)

(define-fun |$Next overflows| () Bool
 false)

(declare-const on@0 Bool)

; Assumed
(assert ($Inv on@0))

; The conclusion, denied
(assert (not (and (not |$Next overflows|)
 (=> $Next
 true))))
(check-sat)

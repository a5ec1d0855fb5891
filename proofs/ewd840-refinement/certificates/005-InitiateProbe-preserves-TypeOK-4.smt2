; Obligation: InitiateProbe preserves TypeOK!4
; States: Invariant /\ InitiateProbe => (TypeOK!4)'
; Model: EWD840.tla; N = 6
; Configuration: EWD840.cfg
; Specification: Spec
; Source: EWD840.tla:55; EWD840.tla:31
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $TypeOK!1 () Bool
 true)

(define-fun $TypeOK!2 () Bool
 true)

(define-fun $TypeOK!3 () Bool
 true)

(define-fun $TypeOK!4 () Bool
 true)

(define-fun $Inv ((|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (and (or (not (<= ?tpos 2)) (not |?active[3]|)) (or (not (<= ?tpos 1)) (not |?active[2]|)) (or (= ?tpos 5) (not |?active[5]|)) (or (not (<= ?tpos 3)) (not |?active[4]|)) (or (not (= ?tpos 0)) (not |?active[1]|)))))
 (or (not ?tcolor) (and (= ?tpos 5) (not |?color[5]|)) ?1 (and (not (<= ?tpos 2)) (not |?color[3]|)) (and (not (<= ?tpos 1)) (not |?color[2]|)) (and (not (<= ?tpos 3)) (not |?color[4]|)) (and (not (= ?tpos 0)) (not |?color[1]|)) (not |?color[0]|))))

(define-fun $InitiateProbe ((|?color[0]| Bool) (|?color[0]'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (and (or (not ?tcolor) (not |?color[0]|)) (= ?tpos 0) |?color[0]'| |?tcolor'| (= |?tpos'| 5)))

(declare-const |active[0]@0| Bool)
(declare-const |active[1]@0| Bool)
(declare-const |active[2]@0| Bool)
(declare-const |active[3]@0| Bool)
(declare-const |active[4]@0| Bool)
(declare-const |active[5]@0| Bool)
(declare-const |color[0]@0| Bool)
(declare-const |color[1]@0| Bool)
(declare-const |color[2]@0| Bool)
(declare-const |color[3]@0| Bool)
(declare-const |color[4]@0| Bool)
(declare-const |color[5]@0| Bool)
(declare-const tpos@0 Int) (assert (<= 0 tpos@0 5))
(declare-const tcolor@0 Bool)
(declare-const |color[0]@1| Bool)
(declare-const tpos@1 Int) (assert (<= 0 tpos@1 5))
(declare-const tcolor@1 Bool)

; Assumed
(assert $TypeOK!1)
(assert $TypeOK!2)
(assert $TypeOK!3)
(assert $TypeOK!4)
(assert ($Inv |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))
(assert ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1))

; The conclusion, denied
(assert (not $TypeOK!4))
(check-sat)

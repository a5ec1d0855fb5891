; Model: EWD840.tla; N = 6
; Configuration: EWD840.cfg
; Specification: Spec
; Each obligation below says that it has a counterexample. All are proved if this is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Init ((?ltl.until Bool) (?tcolor Bool)) Bool
 (and ?ltl.until (not ?tcolor)))

(define-fun |$the product's invariant| () Bool
 true)

(define-fun $Invariant ((|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 |?color[5]|))
 (let ((?2 (ite (<= ?tpos 3) (or (not ?tcolor) (ite |?color[0]| (ite |?color[1]| (ite |?color[2]| (ite |?color[3]| (and (not |?active[4]|) (not |?active[5]|) |?color[4]| ?1) ?1) ?1) ?1) ?1)) (or (not ?tcolor) (= ?tpos 5) (ite |?color[0]| (ite |?color[1]| (ite |?color[2]| (ite |?color[3]| (ite |?color[4]| (and (not |?active[5]|) ?1) ?1) ?1) ?1) ?1) ?1)))))
 (let ((?3 (ite (<= ?tpos 1) (or (not ?tcolor) (ite |?color[0]| (ite |?color[1]| (and (not |?active[2]|) (not |?active[3]|) (not |?active[4]|) (not |?active[5]|) |?color[2]| |?color[3]| |?color[4]| ?1) ?1) ?1)) (ite (<= ?tpos 2) (or (not ?tcolor) (ite |?color[0]| (ite |?color[1]| (ite |?color[2]| (and (not |?active[3]|) (not |?active[4]|) (not |?active[5]|) |?color[3]| |?color[4]| ?1) ?1) ?1) ?1)) ?2))))
 (ite (= ?tpos 0) (or (not ?tcolor) (ite |?color[0]| (and (not |?active[1]|) (and (not |?active[2]|) (not |?active[3]|) (not |?active[4]|) (not |?active[5]|) |?color[1]| |?color[2]| |?color[3]| |?color[4]| ?1)) ?1)) ?3)))))

(define-fun $InitiateProbe ((|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[0]'| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (let ((?1 (and (not (and ?ltl.choice (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) ?ltl.until)))
 (and (or ?1 (and (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) (= ?1 |?ltl.until'|) (or (not ?tcolor) (not |?color[0]|)) (= ?tpos 0) |?color[0]'| |?tcolor'| (= |?tpos'| 5))))

(define-fun $InitiateProbe~2 ((?InitiateProbe.fair Bool) (?InitiateProbe.fair~2 Bool) (|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[0]'| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (let ((?1 (not ?tcolor)))
 (let ((?2 (and (not (and ?ltl.choice (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) ?ltl.until))
  (?3 (or (and (not (and (or (and (or ?1 (not |?color[4]|)) ?1) (and ?tcolor |?color[4]|)) (= ?tpos 3) |?color[4]|)) (or ?1 (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4)) (and (not (and (or (and ?1 (or ?1 (not |?color[1]|))) (and ?tcolor |?color[1]|)) (= ?tpos 0) |?color[1]|)) (or ?1 (not |?active[1]|) (not |?color[1]|)) (= ?tpos 1)) (and (not (and (or (and ?1 (or ?1 (not |?color[3]|))) (and ?tcolor |?color[3]|)) (= ?tpos 2) |?color[3]|)) (or ?1 (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3)) (and (or ?1 (not |?active[2]|) (not |?color[2]|)) (not (and (or (and (or ?1 (not |?color[2]|)) ?1) (and ?tcolor |?color[2]|)) (= ?tpos 1) |?color[2]|)) (= ?tpos 2)) (and (or ?1 (not |?active[5]|) (not |?color[5]|)) (not (and (or (and (or ?1 (not |?color[5]|)) ?1) (and ?tcolor |?color[5]|)) (= ?tpos 4) |?color[5]|)) (= ?tpos 5)) (and (or ?1 (not |?color[0]|)) (not (and ?tcolor (= ?tpos 5) |?color[0]|)) (= ?tpos 0)))))
 (and (not (= ?InitiateProbe.fair ?2)) (= ?InitiateProbe.fair~2 (or (not ?3) (and (or ?1 (not |?color[0]|)) (not (and ?tcolor (= ?tpos 5) |?color[0]|)) (= ?tpos 0)))) (or ?2 (and (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) (= ?2 |?ltl.until'|) (or ?1 (not |?color[0]|)) (= ?tpos 0) |?color[0]'| |?tcolor'| (= |?tpos'| 5)))))

(define-fun |$trap 6| () Bool
 false)

(define-fun |$trap 5| ((?tpos Int)) Bool
 (= ?tpos 0))

(define-fun |$trap 5~2| ((?tpos Int)) Bool
 (<= ?tpos 1))

(define-fun |$trap 5~3| ((?tpos Int)) Bool
 (<= ?tpos 2))

(define-fun |$trap 5~4| ((?tpos Int)) Bool
 (<= ?tpos 3))

(define-fun |$trap 4| ((?tpos Int)) Bool
 (not (= ?tpos 5)))

(define-fun |$trap 3| ((?tcolor Bool)) Bool
 ?tcolor)

(define-fun |$trap 2| ((|?color[0]| Bool)) Bool
 |?color[0]|)

(define-fun |$trap 2~2| ((|?color[1]| Bool)) Bool
 |?color[1]|)

(define-fun |$trap 2~3| ((|?color[2]| Bool)) Bool
 |?color[2]|)

(define-fun |$trap 2~4| ((|?color[3]| Bool)) Bool
 |?color[3]|)

(define-fun |$trap 2~5| ((|?color[4]| Bool)) Bool
 |?color[4]|)

(define-fun |$trap 2~6| ((|?color[5]| Bool)) Bool
 |?color[5]|)

(define-fun |$trap 1| ((|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (?ltl.until Bool)) Bool
 (and (not ?ltl.until) (not |?active[0]|) (not |?active[1]|) (not |?active[2]|) (not |?active[3]|) (not |?active[4]|)))

(define-fun $PassToken ((|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (|?color[5]| Bool) (|?color[5]'| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (let ((?1 (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))))
  (?2 (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|))))
 (let ((?3 (or (and (not (and ?ltl.choice ?1 ?2)) ?ltl.until) (and ?1 ?2)))
  (?4 (= (and (not (and ?ltl.choice ?1 ?2)) ?ltl.until) |?ltl.until'|))
  (?6 (and (not (or (not (and ?tcolor |?color[1]|)) (not |?color[0]|))) (not (= (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|)) (and (not (or (not (and ?tcolor |?color[1]|)) (not |?color[0]|))) (not |?active[0]|)))) ?2 (not |?active[0]|))))
 (let ((?5 (and ?3 ?4 (or (not ?tcolor) (not |?active[2]|) (not |?color[2]|)) (= (and ?tcolor |?color[2]|) |?tcolor'|) (= ?tpos 2) (= |?color[1]'| |?color[1]|) |?color[2]'| (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 1)))
  (?7 (and (= (and (not (and ?ltl.choice ?1 (not ?6) ?2)) ?ltl.until) |?ltl.until'|) (or (and (not (and ?ltl.choice ?1 (not ?6) ?2)) ?ltl.until) (and ?1 (not ?6) ?2)) (or (not ?tcolor) (not |?active[1]|) (not |?color[1]|)) (= (and ?tcolor |?color[1]|) |?tcolor'|) (= ?tpos 1) |?color[1]'| (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 0)))
  (?8 (and ?3 ?4 (= (and ?tcolor |?color[5]|) |?tcolor'|) (or (not ?tcolor) (not |?active[5]|) (not |?color[5]|)) (= ?tpos 5) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) |?color[5]'| (= |?tpos'| 4)))
  (?9 (and ?3 ?4 (= (and ?tcolor |?color[4]|) |?tcolor'|) (or (not ?tcolor) (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) |?color[4]'| (= |?color[5]'| |?color[5]|) (= |?tpos'| 3)))
  (?10 (and ?3 ?4 (= (and ?tcolor |?color[3]|) |?tcolor'|) (or (not ?tcolor) (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) |?color[3]'| (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 2))))
 (or ?5 ?7 ?8 ?9 ?10)))))

(define-fun $PassToken~2 ((?InitiateProbe.fair Bool) (?InitiateProbe.fair~2 Bool) (|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (|?color[5]| Bool) (|?color[5]'| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (let ((?1 (not ?tcolor))
  (?3 (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|))))
 (let ((?2 (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))))
  (?4 (and (not (or (not (and ?tcolor |?color[1]|)) (not |?color[0]|))) (not (= (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|)) (and (not (or (not (and ?tcolor |?color[1]|)) (not |?color[0]|))) (not |?active[0]|)))) ?3 (not |?active[0]|)))
  (?5 (and (not (and (or (and ?1 (not (and ?tcolor |?color[1]|))) (and ?tcolor |?color[1]|)) (= ?tpos 0) |?color[1]|)) (or ?1 (not |?active[1]|) (not |?color[1]|)) (or (and (not (and ?tcolor |?color[1]|)) (or ?1 (not |?color[1]|))) (and ?tcolor |?color[1]|)) (= ?tpos 1)))
  (?6 (or (and (not (and (or (and (or ?1 (not |?color[4]|)) ?1) (and ?tcolor |?color[4]|)) (= ?tpos 3) |?color[4]|)) (or ?1 (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4)) (and (not (and (or (and ?1 (or ?1 (not |?color[1]|))) (and ?tcolor |?color[1]|)) (= ?tpos 0) |?color[1]|)) (or ?1 (not |?active[1]|) (not |?color[1]|)) (= ?tpos 1)) (and (not (and (or (and ?1 (or ?1 (not |?color[3]|))) (and ?tcolor |?color[3]|)) (= ?tpos 2) |?color[3]|)) (or ?1 (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3)) (and (or ?1 (not |?active[2]|) (not |?color[2]|)) (not (and (or (and (or ?1 (not |?color[2]|)) ?1) (and ?tcolor |?color[2]|)) (= ?tpos 1) |?color[2]|)) (= ?tpos 2)) (and (or ?1 (not |?active[5]|) (not |?color[5]|)) (not (and (or (and (or ?1 (not |?color[5]|)) ?1) (and ?tcolor |?color[5]|)) (= ?tpos 4) |?color[5]|)) (= ?tpos 5)) (and (or ?1 (not |?color[0]|)) (not (and ?tcolor (= ?tpos 5) |?color[0]|)) (= ?tpos 0))))
  (?9 (and (or (and (or ?1 (not |?color[5]|)) (not (and ?tcolor |?color[5]|))) (and ?tcolor |?color[5]|)) (or ?1 (not |?active[5]|) (not |?color[5]|)) (not (and (or (and ?1 (not (and ?tcolor |?color[5]|))) (and ?tcolor |?color[5]|)) (= ?tpos 4) |?color[5]|)) (= ?tpos 5)))
  (?13 (and (not (and (or (and ?tcolor |?color[4]|) (and ?1 (not (and ?tcolor |?color[4]|)))) (= ?tpos 3) |?color[4]|)) (or ?1 (not |?active[4]|) (not |?color[4]|)) (or (and ?tcolor |?color[4]|) (and (or ?1 (not |?color[4]|)) (not (and ?tcolor |?color[4]|)))) (= ?tpos 4)))
  (?15 (and (not (and (or (and (not (and ?tcolor |?color[3]|)) ?1) (and ?tcolor |?color[3]|)) (= ?tpos 2) |?color[3]|)) (or ?1 (not |?active[3]|) (not |?color[3]|)) (or (and (not (and ?tcolor |?color[3]|)) (or ?1 (not |?color[3]|))) (and ?tcolor |?color[3]|)) (= ?tpos 3)))
  (?17 (and (not (and (or (and (not (and ?tcolor |?color[2]|)) ?1) (and ?tcolor |?color[2]|)) (= ?tpos 1) |?color[2]|)) (or (and (not (and ?tcolor |?color[2]|)) (or ?1 (not |?color[2]|))) (and ?tcolor |?color[2]|)) (or ?1 (not |?active[2]|) (not |?color[2]|)) (= ?tpos 2))))
 (let ((?7 (and (not (= ?InitiateProbe.fair (and (not (and ?ltl.choice ?2 (not ?4) ?3)) ?ltl.until))) (= ?InitiateProbe.fair~2 (or ?5 (not ?6))) (= (and (not (and ?ltl.choice ?2 (not ?4) ?3)) ?ltl.until) |?ltl.until'|) (or (and (not (and ?ltl.choice ?2 (not ?4) ?3)) ?ltl.until) (and ?2 (not ?4) ?3)) (or ?1 (not |?active[1]|) (not |?color[1]|)) (= (and ?tcolor |?color[1]|) |?tcolor'|) (= ?tpos 1) |?color[1]'| (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 0)))
  (?8 (not (= ?InitiateProbe.fair (and (not (and ?ltl.choice ?2 ?3)) ?ltl.until))))
  (?10 (or (and (not (and ?ltl.choice ?2 ?3)) ?ltl.until) (and ?2 ?3)))
  (?11 (= (and (not (and ?ltl.choice ?2 ?3)) ?ltl.until) |?ltl.until'|)))
 (let ((?12 (and ?8 (= ?InitiateProbe.fair~2 (or (not ?6) ?9)) ?10 ?11 (= (and ?tcolor |?color[5]|) |?tcolor'|) (or ?1 (not |?active[5]|) (not |?color[5]|)) (= ?tpos 5) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) |?color[5]'| (= |?tpos'| 4)))
  (?14 (and ?8 (= ?InitiateProbe.fair~2 (or (not ?6) ?13)) ?10 ?11 (= (and ?tcolor |?color[4]|) |?tcolor'|) (or ?1 (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) |?color[4]'| (= |?color[5]'| |?color[5]|) (= |?tpos'| 3)))
  (?16 (and ?8 (= ?InitiateProbe.fair~2 (or (not ?6) ?15)) ?10 ?11 (= (and ?tcolor |?color[3]|) |?tcolor'|) (or ?1 (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) |?color[3]'| (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 2)))
  (?18 (and ?8 (= ?InitiateProbe.fair~2 (or (not ?6) ?17)) ?10 ?11 (or ?1 (not |?active[2]|) (not |?color[2]|)) (= (and ?tcolor |?color[2]|) |?tcolor'|) (= ?tpos 2) (= |?color[1]'| |?color[1]|) |?color[2]'| (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 1))))
 (or ?7 ?12 ?14 ?16 ?18))))))

(define-fun $SendMsg ((|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool) (|?color[0]| Bool) (|?color[0]'| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (and (not (and ?ltl.choice (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) ?ltl.until))
  (?4 (= |?active[0]'| |?active[0]|))
  (?5 (= |?active[1]'| |?active[1]|))
  (?6 (= |?active[2]'| |?active[2]|))
  (?7 (= |?active[3]'| |?active[3]|))
  (?8 (= |?active[4]'| |?active[4]|))
  (?9 (= |?color[0]'| |?color[0]|))
  (?10 (= |?color[2]'| |?color[2]|))
  (?11 (= |?color[3]'| |?color[3]|))
  (?12 (= |?color[4]'| |?color[4]|))
  (?13 (= |?active[5]'| |?active[5]|))
  (?14 (= |?color[1]'| |?color[1]|)))
 (let ((?2 (or ?1 (and (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))))
  (?3 (= ?1 |?ltl.until'|)))
 (or (and ?2 ?3 ?4 ?5 |?active[1]| ?6 ?7 ?8 |?active[5]'| ?9 (not |?color[1]'|) ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 |?active[2]| ?7 |?active[4]'| ?13 ?9 ?14 (not |?color[2]'|) ?11 ?12) (and ?2 ?3 ?4 |?active[1]'| ?6 ?7 ?8 ?13 |?active[5]| ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 |?active[0]'| ?5 ?6 ?7 ?8 |?active[4]| ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 |?active[0]'| ?5 |?active[1]| ?6 ?7 ?8 ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 ?7 ?8 |?active[4]| |?active[5]'| ?9 ?14 ?10 ?11 (not |?color[4]'|)) (and ?2 ?3 ?4 ?5 ?6 |?active[3]'| ?8 ?13 |?active[5]| ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 |?active[1]| |?active[2]'| ?7 ?8 ?13 ?9 (not |?color[1]'|) ?10 ?11 ?12) (and ?2 ?3 |?active[0]'| ?5 ?6 |?active[2]| ?7 ?8 ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 |?active[0]| ?5 ?6 ?7 |?active[4]'| ?13 (not |?color[0]'|) ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 ?7 |?active[4]'| ?13 |?active[5]| ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 ?7 |?active[3]| ?8 |?active[5]'| ?9 ?14 ?10 (not |?color[3]'|) ?12) (and ?2 ?3 ?4 |?active[0]| ?5 |?active[2]'| ?7 ?8 ?13 (not |?color[0]'|) ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 |?active[2]| ?7 ?8 |?active[5]'| ?9 ?14 (not |?color[2]'|) ?11 ?12) (and ?2 ?3 ?4 ?5 |?active[1]| ?6 ?7 |?active[4]'| ?13 ?9 (not |?color[1]'|) ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 ?7 |?active[3]| |?active[4]'| ?13 ?9 ?14 ?10 (not |?color[3]'|) ?12) (and ?2 ?3 ?4 ?5 |?active[2]'| ?7 ?8 |?active[4]| ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 |?active[0]| ?5 ?6 ?7 ?8 |?active[5]'| (not |?color[0]'|) ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 |?active[1]'| ?6 ?7 |?active[3]| ?8 ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 |?active[0]'| ?5 ?6 ?7 |?active[3]| ?8 ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 |?active[0]| |?active[1]'| ?6 ?7 ?8 ?13 (not |?color[0]'|) ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 |?active[0]| ?5 ?6 |?active[3]'| ?8 ?13 (not |?color[0]'|) ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 |?active[2]'| ?7 ?8 ?13 |?active[5]| ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 |?active[2]| |?active[3]'| ?8 ?13 ?9 ?14 (not |?color[2]'|) ?11 ?12) (and ?2 ?3 ?4 |?active[1]'| ?6 |?active[2]| ?7 ?8 ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 |?active[1]| ?6 |?active[3]'| ?8 ?13 ?9 (not |?color[1]'|) ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 ?6 |?active[3]'| ?8 |?active[4]| ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 ?5 |?active[2]'| ?7 |?active[3]| ?8 ?13 ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 |?active[0]'| ?5 ?6 ?7 ?8 ?13 |?active[5]| ?9 ?14 ?10 ?11 ?12) (and ?2 ?3 ?4 |?active[1]'| ?6 ?7 ?8 |?active[4]| ?13 ?9 ?14 ?10 ?11 ?12)))))

(define-fun $SendMsg~2 ((?InitiateProbe.fair Bool) (?InitiateProbe.fair~2 Bool) (|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool) (|?color[0]| Bool) (|?color[0]'| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (|?color[5]| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (not ?tcolor))
  (?8 (= |?active[0]'| |?active[0]|))
  (?9 (= |?active[1]'| |?active[1]|))
  (?10 (= |?active[3]'| |?active[3]|))
  (?11 (= |?active[4]'| |?active[4]|))
  (?12 (= |?active[5]'| |?active[5]|))
  (?13 (= |?color[0]'| |?color[0]|))
  (?14 (= |?color[2]'| |?color[2]|))
  (?15 (= |?color[3]'| |?color[3]|))
  (?16 (= |?color[4]'| |?color[4]|))
  (?17 (= |?active[2]'| |?active[2]|))
  (?18 (= |?color[1]'| |?color[1]|)))
 (let ((?2 (and (not (and ?ltl.choice (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) ?ltl.until))
  (?4 (or (and (not (and (or (and (or ?1 (not |?color[4]|)) ?1) (and ?tcolor |?color[4]|)) (= ?tpos 3) |?color[4]|)) (or ?1 (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4)) (and (not (and (or (and ?1 (or ?1 (not |?color[1]|))) (and ?tcolor |?color[1]|)) (= ?tpos 0) |?color[1]|)) (or ?1 (not |?active[1]|) (not |?color[1]|)) (= ?tpos 1)) (and (not (and (or (and ?1 (or ?1 (not |?color[3]|))) (and ?tcolor |?color[3]|)) (= ?tpos 2) |?color[3]|)) (or ?1 (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3)) (and (or ?1 (not |?active[2]|) (not |?color[2]|)) (not (and (or (and (or ?1 (not |?color[2]|)) ?1) (and ?tcolor |?color[2]|)) (= ?tpos 1) |?color[2]|)) (= ?tpos 2)) (and (or ?1 (not |?active[5]|) (not |?color[5]|)) (not (and (or (and (or ?1 (not |?color[5]|)) ?1) (and ?tcolor |?color[5]|)) (= ?tpos 4) |?color[5]|)) (= ?tpos 5)) (and (or ?1 (not |?color[0]|)) (not (and ?tcolor (= ?tpos 5) |?color[0]|)) (= ?tpos 0)))))
 (let ((?3 (not (= ?InitiateProbe.fair ?2)))
  (?5 (not (= ?InitiateProbe.fair~2 ?4)))
  (?6 (or ?2 (and (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))))
  (?7 (= ?2 |?ltl.until'|)))
 (or (and ?3 ?5 ?6 ?7 ?8 ?9 |?active[1]| |?active[2]'| ?10 ?11 ?12 ?13 (not |?color[1]'|) ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 |?active[0]'| ?9 ?17 |?active[2]| ?10 ?11 ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[0]| ?9 ?17 ?10 |?active[4]'| ?12 (not |?color[0]'|) ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 ?10 |?active[3]| ?11 |?active[5]'| ?13 ?18 ?14 (not |?color[3]'|) ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 ?10 |?active[4]'| ?12 |?active[5]| ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 |?active[2]| ?10 |?active[4]'| ?12 ?13 ?18 (not |?color[2]'|) ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 |?active[1]| ?17 ?10 ?11 |?active[5]'| ?13 (not |?color[1]'|) ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[1]'| ?17 ?10 ?11 ?12 |?active[5]| ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 |?active[0]'| ?9 ?17 ?10 ?11 |?active[4]| ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 ?10 ?11 |?active[4]| |?active[5]'| ?13 ?18 ?14 ?15 (not |?color[4]'|)) (and ?3 ?5 ?6 ?7 |?active[0]'| ?9 |?active[1]| ?17 ?10 ?11 ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 |?active[3]'| ?11 ?12 |?active[5]| ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 ?10 |?active[3]| |?active[4]'| ?12 ?13 ?18 ?14 (not |?color[3]'|) ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[0]| ?9 ?17 ?10 ?11 |?active[5]'| (not |?color[0]'|) ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 |?active[2]'| ?10 ?11 |?active[4]| ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[1]'| ?17 ?10 |?active[3]| ?11 ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[0]| ?9 |?active[2]'| ?10 ?11 ?12 (not |?color[0]'|) ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 |?active[1]| ?17 ?10 |?active[4]'| ?12 ?13 (not |?color[1]'|) ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 |?active[2]| ?10 ?11 |?active[5]'| ?13 ?18 (not |?color[2]'|) ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 |?active[2]| |?active[3]'| ?11 ?12 ?13 ?18 (not |?color[2]'|) ?15 ?16) (and ?3 ?5 ?6 ?7 |?active[0]'| ?9 ?17 ?10 |?active[3]| ?11 ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[0]| ?9 ?17 |?active[3]'| ?11 ?12 (not |?color[0]'|) ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[0]| |?active[1]'| ?17 ?10 ?11 ?12 (not |?color[0]'|) ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 |?active[2]'| ?10 ?11 ?12 |?active[5]| ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 ?17 |?active[3]'| ?11 |?active[4]| ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 |?active[1]| ?17 |?active[3]'| ?11 ?12 ?13 (not |?color[1]'|) ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 ?9 |?active[2]'| ?10 |?active[3]| ?11 ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 |?active[0]'| ?9 ?17 ?10 ?11 ?12 |?active[5]| ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[1]'| ?17 ?10 ?11 |?active[4]| ?12 ?13 ?18 ?14 ?15 ?16) (and ?3 ?5 ?6 ?7 ?8 |?active[1]'| ?17 |?active[2]| ?10 ?11 ?12 ?13 ?18 ?14 ?15 ?16))))))

(define-fun $Deactivate ((|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool) (|?color[0]| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))
  (?3 (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|)))))
 (let ((?2 (and (not (or (not ?tcolor) (not |?color[0]|))) (not (and (= (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|)) (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0))) (not |?active[0]|))) (= ?tpos 0) ?1 (not |?active[0]|)))
  (?5 (or (and (not (and ?ltl.choice ?3 ?1)) ?ltl.until) (and ?3 ?1)))
  (?6 (= (and (not (and ?ltl.choice ?3 ?1)) ?ltl.until) |?ltl.until'|)))
 (let ((?4 (and (= (and (not (and ?ltl.choice (not ?2) ?3 ?1)) ?ltl.until) |?ltl.until'|) (or (and (not (and ?ltl.choice (not ?2) ?3 ?1)) ?ltl.until) (and (not ?2) ?3 ?1)) (not |?active[0]'|) |?active[0]| (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|))))
 (or ?4 (and ?5 ?6 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (not |?active[5]'|) |?active[5]|) (and ?5 ?6 (= |?active[0]'| |?active[0]|) (not |?active[1]'|) |?active[1]| (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)) (and ?5 ?6 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (not |?active[3]'|) |?active[3]| (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)) (and ?5 ?6 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (not |?active[4]'|) |?active[4]| (= |?active[5]'| |?active[5]|)) (and ?5 ?6 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (not |?active[2]'|) |?active[2]| (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)))))))

(define-fun $Deactivate~2 ((?InitiateProbe.fair Bool) (?InitiateProbe.fair~2 Bool) (|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (not ?tcolor))
  (?3 (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|))))
 (let ((?2 (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))))
  (?5 (or (and (not (and (or (and (or ?1 (not |?color[4]|)) ?1) (and ?tcolor |?color[4]|)) (= ?tpos 3) |?color[4]|)) (or ?1 (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4)) (and (not (and (or (and ?1 (or ?1 (not |?color[1]|))) (and ?tcolor |?color[1]|)) (= ?tpos 0) |?color[1]|)) (or ?1 (not |?active[1]|) (not |?color[1]|)) (= ?tpos 1)) (and (not (and (or (and ?1 (or ?1 (not |?color[3]|))) (and ?tcolor |?color[3]|)) (= ?tpos 2) |?color[3]|)) (or ?1 (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3)) (and (or ?1 (not |?active[2]|) (not |?color[2]|)) (not (and (or (and (or ?1 (not |?color[2]|)) ?1) (and ?tcolor |?color[2]|)) (= ?tpos 1) |?color[2]|)) (= ?tpos 2)) (and (or ?1 (not |?active[5]|) (not |?color[5]|)) (not (and (or (and (or ?1 (not |?color[5]|)) ?1) (and ?tcolor |?color[5]|)) (= ?tpos 4) |?color[5]|)) (= ?tpos 5)) (and (or ?1 (not |?color[0]|)) (not (and ?tcolor (= ?tpos 5) |?color[0]|)) (= ?tpos 0))))
  (?11 (and (not (or ?1 (not |?color[0]|))) (not (and (= (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|)) (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0))) (not |?active[0]|))) (= ?tpos 0) ?3 (not |?active[0]|))))
 (let ((?4 (not (= ?InitiateProbe.fair (and (not (and ?ltl.choice ?2 ?3)) ?ltl.until))))
  (?6 (not (= ?InitiateProbe.fair~2 ?5)))
  (?7 (or (and (not (and ?ltl.choice ?2 ?3)) ?ltl.until) (and ?2 ?3)))
  (?8 (= (and (not (and ?ltl.choice ?2 ?3)) ?ltl.until) |?ltl.until'|))
  (?12 (and (not (and ?ltl.choice (not ?11) ?2 ?3)) ?ltl.until)))
 (let ((?9 (and ?4 ?6 ?7 ?8 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (not |?active[4]'|) |?active[4]| (= |?active[5]'| |?active[5]|)))
  (?10 (and ?4 ?6 ?7 ?8 (= |?active[0]'| |?active[0]|) (not |?active[1]'|) |?active[1]| (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)))
  (?13 (and (not (= ?InitiateProbe.fair ?12)) ?6 (= ?12 |?ltl.until'|) (or ?12 (and (not ?11) ?2 ?3)) (not |?active[0]'|) |?active[0]| (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)))
  (?14 (and ?4 ?6 ?7 ?8 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (not |?active[3]'|) |?active[3]| (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)))
  (?15 (and ?4 ?6 ?7 ?8 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (not |?active[2]'|) |?active[2]| (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)))
  (?16 (and ?4 ?6 ?7 ?8 (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (not |?active[5]'|) |?active[5]|)))
 (or ?9 ?10 ?13 ?14 ?15 ?16))))))

(define-fun $stuttering ((|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (and (not (and ?ltl.choice (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) ?ltl.until)))
 (and (or ?1 (and (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) (= ?1 |?ltl.until'|))))

(define-fun $stuttering~2 ((?InitiateProbe.fair Bool) (?InitiateProbe.fair~2 Bool) (|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?ltl.choice Bool) (?ltl.until Bool) (|?ltl.until'| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (not ?tcolor)))
 (let ((?2 (and (not (and ?ltl.choice (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) ?ltl.until))
  (?3 (or (and (not (and (or (and (or ?1 (not |?color[4]|)) ?1) (and ?tcolor |?color[4]|)) (= ?tpos 3) |?color[4]|)) (or ?1 (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4)) (and (not (and (or (and ?1 (or ?1 (not |?color[1]|))) (and ?tcolor |?color[1]|)) (= ?tpos 0) |?color[1]|)) (or ?1 (not |?active[1]|) (not |?color[1]|)) (= ?tpos 1)) (and (not (and (or (and ?1 (or ?1 (not |?color[3]|))) (and ?tcolor |?color[3]|)) (= ?tpos 2) |?color[3]|)) (or ?1 (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3)) (and (or ?1 (not |?active[2]|) (not |?color[2]|)) (not (and (or (and (or ?1 (not |?color[2]|)) ?1) (and ?tcolor |?color[2]|)) (= ?tpos 1) |?color[2]|)) (= ?tpos 2)) (and (or ?1 (not |?active[5]|) (not |?color[5]|)) (not (and (or (and (or ?1 (not |?color[5]|)) ?1) (and ?tcolor |?color[5]|)) (= ?tpos 4) |?color[5]|)) (= ?tpos 5)) (and (or ?1 (not |?color[0]|)) (not (and ?tcolor (= ?tpos 5) |?color[0]|)) (= ?tpos 0)))))
 (and (not (= ?InitiateProbe.fair ?2)) (not (= ?InitiateProbe.fair~2 ?3)) (or ?2 (and (not (and (not (or ?1 (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))) (= ?2 |?ltl.until'|)))))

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
(declare-const tpos@0 Int)
(declare-const tcolor@0 Bool)
(declare-const ltl.until@0 Bool)
(declare-const |color[0]@1| Bool)
(declare-const tpos@1 Int)
(declare-const tcolor@1 Bool)
(declare-const ltl.until@1 Bool)
(declare-const ltl.choice@step1 Bool)
(declare-const InitiateProbe.fair@step1 Bool)
(declare-const InitiateProbe.fair~2@step1 Bool)
(declare-const |color[1]@1| Bool)
(declare-const |color[2]@1| Bool)
(declare-const |color[3]@1| Bool)
(declare-const |color[4]@1| Bool)
(declare-const |color[5]@1| Bool)
(declare-const |active[0]@1| Bool)
(declare-const |active[1]@1| Bool)
(declare-const |active[2]@1| Bool)
(declare-const |active[3]@1| Bool)
(declare-const |active[4]@1| Bool)
(declare-const |active[5]@1| Bool)

(define-fun |$given Invariant| () Bool ($Invariant |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))
(define-fun |$given InitiateProbe| () Bool ($InitiateProbe |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[0]@1| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tcolor@1 tpos@0 tpos@1))
(define-fun |$given InitiateProbe~2| () Bool ($InitiateProbe~2 InitiateProbe.fair@step1 InitiateProbe.fair~2@step1 |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[0]@1| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tcolor@1 tpos@0 tpos@1))
(define-fun |$given PassToken| () Bool ($PassToken |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tcolor@1 tpos@0 tpos@1))
(define-fun |$given PassToken~2| () Bool ($PassToken~2 InitiateProbe.fair@step1 InitiateProbe.fair~2@step1 |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tcolor@1 tpos@0 tpos@1))
(define-fun |$given SendMsg| () Bool ($SendMsg |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tpos@0))
(define-fun |$given SendMsg~2| () Bool ($SendMsg~2 InitiateProbe.fair@step1 InitiateProbe.fair~2@step1 |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tpos@0))
(define-fun |$given Deactivate| () Bool ($Deactivate |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tpos@0))
(define-fun |$given Deactivate~2| () Bool ($Deactivate~2 InitiateProbe.fair@step1 InitiateProbe.fair~2@step1 |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tpos@0))
(define-fun |$given stuttering| () Bool ($stuttering |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tpos@0))
(define-fun |$given stuttering~2| () Bool ($stuttering~2 InitiateProbe.fair@step1 InitiateProbe.fair~2@step1 |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| ltl.choice@step1 ltl.until@0 ltl.until@1 tcolor@0 tpos@0))

; Obligation: Init establishes the invariant of the rank for WF_vars(DetectTermination)
; States: Init /\ (the automaton starts) => (the rank's invariant)
; Source: SyncTerminationDetection.tla:34
(define-fun obligation.1 () Bool (and
 (<= 0 tpos@0 5)
 ($Init ltl.until@0 tcolor@0)
 (not |$the product's invariant|)))

; Obligation: InitiateProbe preserves the invariant of the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ InitiateProbe /\ (the automaton's step) => (the rank's invariant)'
; Source: EWD840.tla:55; SyncTerminationDetection.tla:34
(define-fun obligation.2 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 |$given Invariant|
 |$the product's invariant|
 |$given InitiateProbe|
 (not |$the product's invariant|)))

; Obligation: InitiateProbe respects the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ InitiateProbe /\ (the automaton's step) => (the rank falls, or stays unfairly)
; Source: EWD840.tla:55; SyncTerminationDetection.tla:34
(define-fun obligation.3 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 |$given Invariant|
 |$the product's invariant|
 |$given InitiateProbe~2|
 (not (and (=> (or (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0) InitiateProbe.fair@step1) (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@1))
 (=> (=> true (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0))
 (and (=> (|$trap 2| |color[0]@0|) (|$trap 2| |color[0]@1|))
 (=> (=> (|$trap 2| |color[0]@1|) (|$trap 2| |color[0]@0|))
 (and (=> (|$trap 3| tcolor@0) (|$trap 3| tcolor@1))
 (=> (=> (|$trap 3| tcolor@1) (|$trap 3| tcolor@0))
 (and (=> (or (|$trap 4| tpos@0) InitiateProbe.fair~2@step1) (|$trap 4| tpos@1))
 (=> (=> true (|$trap 4| tpos@0))
 (and (and (=> (|$trap 5| tpos@0) (|$trap 5| tpos@1)) (=> (|$trap 5~2| tpos@0) (|$trap 5~2| tpos@1)) (=> (|$trap 5~3| tpos@0) (|$trap 5~3| tpos@1)) (=> (|$trap 5~4| tpos@0) (|$trap 5~4| tpos@1)))
 (=> (and (=> (|$trap 5| tpos@1) (|$trap 5| tpos@0)) (=> (|$trap 5~2| tpos@1) (|$trap 5~2| tpos@0)) (=> (|$trap 5~3| tpos@1) (|$trap 5~3| tpos@0)) (=> (|$trap 5~4| tpos@1) (|$trap 5~4| tpos@0)))
 (and (=> (or |$trap 6| InitiateProbe.fair~2@step1) |$trap 6|)
 (=> (=> true |$trap 6|)
 false)))))))))))))))

; Obligation: PassToken preserves the invariant of the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ PassToken /\ (the automaton's step) => (the rank's invariant)'
; Source: EWD840.tla:62; SyncTerminationDetection.tla:34
(define-fun obligation.4 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 |$given Invariant|
 |$the product's invariant|
 |$given PassToken|
 (not |$the product's invariant|)))

; Obligation: PassToken respects the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ PassToken /\ (the automaton's step) => (the rank falls, or stays unfairly)
; Source: EWD840.tla:62; SyncTerminationDetection.tla:34
(define-fun obligation.5 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 |$given Invariant|
 |$the product's invariant|
 |$given PassToken~2|
 (not (and (=> (or (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0) InitiateProbe.fair@step1) (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@1))
 (=> (=> true (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0))
 (and (and (=> (|$trap 2~2| |color[1]@0|) (|$trap 2~2| |color[1]@1|)) (=> (|$trap 2~3| |color[2]@0|) (|$trap 2~3| |color[2]@1|)) (=> (|$trap 2~4| |color[3]@0|) (|$trap 2~4| |color[3]@1|)) (=> (|$trap 2~5| |color[4]@0|) (|$trap 2~5| |color[4]@1|)) (=> (|$trap 2~6| |color[5]@0|) (|$trap 2~6| |color[5]@1|)))
 (=> (and (=> (|$trap 2~2| |color[1]@1|) (|$trap 2~2| |color[1]@0|)) (=> (|$trap 2~3| |color[2]@1|) (|$trap 2~3| |color[2]@0|)) (=> (|$trap 2~4| |color[3]@1|) (|$trap 2~4| |color[3]@0|)) (=> (|$trap 2~5| |color[4]@1|) (|$trap 2~5| |color[4]@0|)) (=> (|$trap 2~6| |color[5]@1|) (|$trap 2~6| |color[5]@0|)))
 (and (=> (|$trap 3| tcolor@0) (|$trap 3| tcolor@1))
 (=> (=> (|$trap 3| tcolor@1) (|$trap 3| tcolor@0))
 (and (=> (or (|$trap 4| tpos@0) InitiateProbe.fair~2@step1) (|$trap 4| tpos@1))
 (=> (=> true (|$trap 4| tpos@0))
 (and (and (=> (|$trap 5| tpos@0) (|$trap 5| tpos@1)) (=> (|$trap 5~2| tpos@0) (|$trap 5~2| tpos@1)) (=> (|$trap 5~3| tpos@0) (|$trap 5~3| tpos@1)) (=> (|$trap 5~4| tpos@0) (|$trap 5~4| tpos@1)))
 (=> (and (=> (|$trap 5| tpos@1) (|$trap 5| tpos@0)) (=> (|$trap 5~2| tpos@1) (|$trap 5~2| tpos@0)) (=> (|$trap 5~3| tpos@1) (|$trap 5~3| tpos@0)) (=> (|$trap 5~4| tpos@1) (|$trap 5~4| tpos@0)))
 (and (=> (or |$trap 6| InitiateProbe.fair~2@step1) |$trap 6|)
 (=> (=> true |$trap 6|)
 false)))))))))))))))

; Obligation: SendMsg preserves the invariant of the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ SendMsg /\ (the automaton's step) => (the rank's invariant)'
; Source: EWD840.tla:68; SyncTerminationDetection.tla:34
(define-fun obligation.6 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$the product's invariant|
 |$given SendMsg|
 (not |$the product's invariant|)))

; Obligation: SendMsg respects the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ SendMsg /\ (the automaton's step) => (the rank falls, or stays unfairly)
; Source: EWD840.tla:68; SyncTerminationDetection.tla:34
(define-fun obligation.7 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$the product's invariant|
 |$given SendMsg~2|
 (not (and (=> (or (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0) InitiateProbe.fair@step1) (|$trap 1| |active[0]@1| |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| ltl.until@1))
 (=> (=> true (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0))
 (and (and (=> (|$trap 2| |color[0]@0|) (|$trap 2| |color[0]@1|)) (=> (|$trap 2~2| |color[1]@0|) (|$trap 2~2| |color[1]@1|)) (=> (|$trap 2~3| |color[2]@0|) (|$trap 2~3| |color[2]@1|)) (=> (|$trap 2~4| |color[3]@0|) (|$trap 2~4| |color[3]@1|)) (=> (|$trap 2~5| |color[4]@0|) (|$trap 2~5| |color[4]@1|)))
 (=> (and (=> (|$trap 2| |color[0]@1|) (|$trap 2| |color[0]@0|)) (=> (|$trap 2~2| |color[1]@1|) (|$trap 2~2| |color[1]@0|)) (=> (|$trap 2~3| |color[2]@1|) (|$trap 2~3| |color[2]@0|)) (=> (|$trap 2~4| |color[3]@1|) (|$trap 2~4| |color[3]@0|)) (=> (|$trap 2~5| |color[4]@1|) (|$trap 2~5| |color[4]@0|)))
 (and true
 (=> true
 (and (=> (or (|$trap 4| tpos@0) InitiateProbe.fair~2@step1) (|$trap 4| tpos@0))
 (=> (=> true (|$trap 4| tpos@0))
 (and true
 (=> true
 (and (=> (or |$trap 6| InitiateProbe.fair~2@step1) |$trap 6|)
 (=> (=> true |$trap 6|)
 false)))))))))))))))

; Obligation: Deactivate preserves the invariant of the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ Deactivate /\ (the automaton's step) => (the rank's invariant)'
; Source: EWD840.tla:75; SyncTerminationDetection.tla:34
(define-fun obligation.8 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$the product's invariant|
 |$given Deactivate|
 (not |$the product's invariant|)))

; Obligation: Deactivate respects the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ Deactivate /\ (the automaton's step) => (the rank falls, or stays unfairly)
; Source: EWD840.tla:75; SyncTerminationDetection.tla:34
(define-fun obligation.9 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$the product's invariant|
 |$given Deactivate~2|
 (not (and (=> (or (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0) InitiateProbe.fair@step1) (|$trap 1| |active[0]@1| |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| ltl.until@1))
 (=> (=> true (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0))
 (and true
 (=> true
 (and true
 (=> true
 (and (=> (or (|$trap 4| tpos@0) InitiateProbe.fair~2@step1) (|$trap 4| tpos@0))
 (=> (=> true (|$trap 4| tpos@0))
 (and true
 (=> true
 (and (=> (or |$trap 6| InitiateProbe.fair~2@step1) |$trap 6|)
 (=> (=> true |$trap 6|)
 false)))))))))))))))

; Obligation: stuttering preserves the invariant of the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ stuttering /\ (the automaton's step) => (the rank's invariant)'
; Source: SyncTerminationDetection.tla:34
(define-fun obligation.10 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$the product's invariant|
 |$given stuttering|
 (not |$the product's invariant|)))

; Obligation: stuttering respects the rank for WF_vars(DetectTermination)
; States: (the rank's invariant) /\ stuttering /\ (the automaton's step) => (the rank falls, or stays unfairly)
; Source: SyncTerminationDetection.tla:34
(define-fun obligation.11 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$the product's invariant|
 |$given stuttering~2|
 (not (and (=> (or (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0) InitiateProbe.fair@step1) (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@1))
 (=> (=> true (|$trap 1| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| ltl.until@0))
 (and true
 (=> true
 (and true
 (=> true
 (and (=> (or (|$trap 4| tpos@0) InitiateProbe.fair~2@step1) (|$trap 4| tpos@0))
 (=> (=> true (|$trap 4| tpos@0))
 (and true
 (=> true
 (and (=> (or |$trap 6| InitiateProbe.fair~2@step1) |$trap 6|)
 (=> (=> true |$trap 6|)
 false)))))))))))))))

; Some obligation is false.
(assert (or false
 obligation.1
 obligation.2
 obligation.3
 obligation.4
 obligation.5
 obligation.6
 obligation.7
 obligation.8
 obligation.9
 obligation.10
 obligation.11))
(check-sat)
